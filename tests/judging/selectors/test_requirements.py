from judging.selectors.requirements import WorkerRequirements


def test_are_met_by_checks_only_images_for_bundle():
    evaluator_image = "registry.example/noj-evaluator-python:2"
    requirements = WorkerRequirements("python3", None, evaluator_image, "noj-solution-ai")
    assert requirements.are_met_by([], ["noj-evaluator-python", "noj-solution-ai"])
    assert not requirements.are_met_by(["python3"], ["noj-evaluator-python", "noj-solution-python"])

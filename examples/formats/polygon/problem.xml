<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="1" short-name="two-planks">
    <names>
        <name language="english" value="Two Planks"/>
    </names>
    <judging input-file="" output-file="" run-count="1">
        <testset name="tests">
            <time-limit>300</time-limit>
            <memory-limit>268435456</memory-limit>
            <test-count>5</test-count>
            <input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>
                <test group="0" method="manual" points="0.0" sample="true"/>
                <test group="1" method="manual" points="0.0"/>
                <test group="1" method="manual" points="40.0"/>
                <test group="2" method="manual" points="30.0"/>
                <test group="2" method="manual" points="30.0"/>
            </tests>
            <groups>
                <group feedback-policy="complete" name="0" points-policy="each-test"/>
                <group feedback-policy="icpc" name="1" points="40.0" points-policy="complete-group"/>
                <group feedback-policy="points" name="2" points-policy="each-test">
                    <dependencies>
                        <dependency group="1"/>
                    </dependencies>
                </group>
            </groups>
        </testset>
    </judging>
    <assets>
        <checker type="testlib">
            <source path="files/check.cpp" type="cpp.g++17"/>
        </checker>
        <validators>
            <validator>
                <source path="files/validate.py" type="python.3"/>
            </validator>
        </validators>
        <solutions>
            <solution tag="accepted">
                <source path="solutions/cut_one.c" type="c.gcc"/>
            </solution>
            <solution tag="main">
                <source path="solutions/halves.py" type="python.3"/>
            </solution>
            <solution tag="wrong-answer">
                <source path="solutions/equal_halves.py" type="python.3"/>
            </solution>
            <solution tag="time-limit-exceeded">
                <source path="solutions/count_up.py" type="python.3"/>
            </solution>
        </solutions>
    </assets>
    <tags>
        <tag value="math"/>
        <tag value="constructive algorithms"/>
    </tags>
</problem>

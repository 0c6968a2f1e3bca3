from django import forms


class SubmissionForm(forms.Form):
    """Parses the fields of a submission. `services.submissions` validates them."""

    language = forms.CharField(required=False)
    code = forms.CharField(required=False, strip=False)
    file = forms.FileField(required=False, allow_empty_file=True)
    use_custom_input = forms.BooleanField(required=False)
    input = forms.CharField(required=False, strip=False)

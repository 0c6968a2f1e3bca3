from django.core.files.uploadedfile import SimpleUploadedFile


def build_upload(content, name="tests.zip"):
    return SimpleUploadedFile(name, content, "application/zip")

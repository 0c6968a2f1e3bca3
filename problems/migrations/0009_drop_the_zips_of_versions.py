from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("problems", "0008_list_the_files_of_versions")]

    operations = [
        migrations.RemoveField("problemversion", "package"),
        migrations.RemoveField("problemversion", "package_bytes"),
        migrations.RemoveField("problemversion", "case_rows"),
        migrations.AddConstraint(
            "problemversion",
            models.UniqueConstraint(fields=("problem", "number"), name="one_version_per_number"),
        ),
    ]

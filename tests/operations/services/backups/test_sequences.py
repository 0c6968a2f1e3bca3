from operations.services.backups.sequences import advance_sequences, read_sequences
from problems.models import NumberCounter, Tag

TABLE = Tag._meta.db_table


def test_read_sequences_includes_deleted_row(db):
    deleted_id = Tag.objects.create(name="Deleted").pk
    Tag.objects.filter(pk=deleted_id).delete()
    assert read_sequences([Tag, NumberCounter]) == {TABLE: deleted_id}


def test_advance_sequences_sets_next_primary_key(db):
    last_id = Tag.objects.create(name="First").pk + 100
    advance_sequences([Tag], {TABLE: last_id})
    advance_sequences([Tag], {TABLE: 1})
    assert Tag.objects.create(name="Next").pk == last_id + 1

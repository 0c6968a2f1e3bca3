import pytest
from hypothesis import given, strategies

from common.encryption import DecryptionError, decrypt_text, encrypt_text


@given(strategies.text())
def test_decrypt_text_inverts_encrypt_text(text):
    assert decrypt_text(encrypt_text(text)) == text


def test_decrypt_text_rejects_modified_ciphertext():
    ciphertext = encrypt_text("secret")
    with pytest.raises(DecryptionError):
        decrypt_text(ciphertext[:30] + ciphertext[30:].swapcase())

from string import ascii_lowercase as letters

text = input()
shifts = (text.translate(str.maketrans(letters, letters[k:] + letters[:k])) for k in range(26))
print(next(shifted for shifted in shifts if "the" in shifted.split()))

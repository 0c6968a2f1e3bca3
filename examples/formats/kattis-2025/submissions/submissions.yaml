wrong_answer/climb.py:
  score: 50

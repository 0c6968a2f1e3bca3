max_score: 25

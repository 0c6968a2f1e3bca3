max_score: 75
score_aggregation: sum
require_pass: secret/1-small

problem_format_version: 2025-09
type: [scoring, interactive]
name:
  en: Stuck Lift
uuid: 5b0c7f0e-3a52-4c1d-9d0b-6f1e2a8c4d77
keywords: [binary search, interactive]
limits:
  time_limit: 0.5
  memory: 256
constants:
  calls: 10

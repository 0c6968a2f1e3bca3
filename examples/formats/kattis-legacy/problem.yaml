name: Rain Gauge
type: scoring
keywords: math
validator_flags: float_tolerance 1e-6
limits:
  memory: 256

time: 0.3s
filename: mirror

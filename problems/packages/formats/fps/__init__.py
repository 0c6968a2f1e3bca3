"""FPS (Free Problem Set): HUSTOJ's XML export of any number of problems with their tests."""

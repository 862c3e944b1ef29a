"""What every network needs: audio types, features, sessions, devices and the model store."""

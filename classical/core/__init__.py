"""What every structure runs on: its engine, its guard and the calls that all share."""

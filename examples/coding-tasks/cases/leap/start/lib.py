def leap(year):
    """Whether it is a leap year in the Gregorian calendar."""
    return year % 400 == 0

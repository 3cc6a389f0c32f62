"""The learned reader: where a clause ends, what it is, and whether one statement outdates another."""

def take_tables(*a): return []

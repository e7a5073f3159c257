SELECT plain, fenced FROM stock WHERE item = ?

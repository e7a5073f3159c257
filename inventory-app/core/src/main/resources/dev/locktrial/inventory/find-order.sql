SELECT unit FROM stock_order WHERE item = ? AND key = ?

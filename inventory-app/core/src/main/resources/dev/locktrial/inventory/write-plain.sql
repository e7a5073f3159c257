UPDATE stock SET plain = ? WHERE item = ?

shared uint tile[8];

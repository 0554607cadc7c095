-- TPC-C's tables, by its clause 1.3, without foreign keys.
CREATE TABLE warehouse (
  w_id INTEGER NOT NULL, w_name VARCHAR(10), w_tax DECIMAL(4,4), w_ytd DECIMAL(12,2),
  w_street_1 VARCHAR(20), w_street_2 VARCHAR(20), w_city VARCHAR(20), w_state CHAR(2), w_zip CHAR(9),
  PRIMARY KEY (w_id));
CREATE TABLE district (
  d_w_id INTEGER NOT NULL, d_id INTEGER NOT NULL,
  d_name VARCHAR(10), d_tax DECIMAL(4,4), d_ytd DECIMAL(12,2), d_next_o_id INTEGER,
  d_street_1 VARCHAR(20), d_street_2 VARCHAR(20), d_city VARCHAR(20), d_state CHAR(2), d_zip CHAR(9),
  PRIMARY KEY (d_w_id, d_id));
CREATE TABLE customer (
  c_w_id INTEGER NOT NULL, c_d_id INTEGER NOT NULL, c_id INTEGER NOT NULL,
  c_first VARCHAR(16), c_middle CHAR(2), c_last VARCHAR(16), c_phone CHAR(16), c_since TIMESTAMP,
  c_credit CHAR(2), c_credit_lim DECIMAL(12,2), c_discount DECIMAL(4,4), c_balance DECIMAL(12,2),
  c_ytd_payment DECIMAL(12,2), c_payment_cnt INTEGER, c_delivery_cnt INTEGER, c_data VARCHAR(500),
  c_street_1 VARCHAR(20), c_street_2 VARCHAR(20), c_city VARCHAR(20), c_state CHAR(2), c_zip CHAR(9),
  PRIMARY KEY (c_w_id, c_d_id, c_id));
CREATE INDEX customer_by_name ON customer (c_w_id, c_d_id, c_last, c_first);
-- Every table of Basalt has a key, so a payment has its number among its customer's.
CREATE TABLE history (
  h_c_w_id INTEGER NOT NULL, h_c_d_id INTEGER NOT NULL, h_c_id INTEGER NOT NULL, h_number INTEGER NOT NULL,
  h_w_id INTEGER, h_d_id INTEGER, h_date TIMESTAMP, h_amount DECIMAL(6,2), h_data VARCHAR(24),
  PRIMARY KEY (h_c_w_id, h_c_d_id, h_c_id, h_number));
CREATE TABLE orders (
  o_w_id INTEGER NOT NULL, o_d_id INTEGER NOT NULL, o_id INTEGER NOT NULL,
  o_c_id INTEGER, o_entry_d TIMESTAMP, o_carrier_id INTEGER, o_ol_cnt INTEGER, o_all_local INTEGER,
  PRIMARY KEY (o_w_id, o_d_id, o_id));
CREATE INDEX orders_by_customer ON orders (o_w_id, o_d_id, o_c_id, o_id);
CREATE TABLE new_order (
  no_w_id INTEGER NOT NULL, no_d_id INTEGER NOT NULL, no_o_id INTEGER NOT NULL,
  PRIMARY KEY (no_w_id, no_d_id, no_o_id));
CREATE TABLE order_line (
  ol_w_id INTEGER NOT NULL, ol_d_id INTEGER NOT NULL, ol_o_id INTEGER NOT NULL, ol_number INTEGER NOT NULL,
  ol_i_id INTEGER, ol_supply_w_id INTEGER, ol_delivery_d TIMESTAMP, ol_quantity INTEGER,
  ol_amount DECIMAL(6,2), ol_dist_info CHAR(24),
  PRIMARY KEY (ol_w_id, ol_d_id, ol_o_id, ol_number));
CREATE TABLE item (
  i_id INTEGER NOT NULL, i_im_id INTEGER, i_name VARCHAR(24), i_price DECIMAL(5,2), i_data VARCHAR(50),
  PRIMARY KEY (i_id));
CREATE TABLE stock (
  s_w_id INTEGER NOT NULL, s_i_id INTEGER NOT NULL,
  s_quantity INTEGER, s_ytd INTEGER, s_order_cnt INTEGER, s_remote_cnt INTEGER, s_data VARCHAR(50),
  s_dist_1 CHAR(24), s_dist_2 CHAR(24), s_dist_3 CHAR(24), s_dist_4 CHAR(24), s_dist_5 CHAR(24),
  s_dist_6 CHAR(24), s_dist_7 CHAR(24), s_dist_8 CHAR(24), s_dist_9 CHAR(24), s_dist_10 CHAR(24),
  PRIMARY KEY (s_w_id, s_i_id));

-- Each view in the schema `shape` is a source table. They hold about the same number of values.
CREATE MACRO draw(id, salt, n) AS (hash(hash(id), salt) % n)::BIGINT;
CREATE MACRO code(id, salt) AS 'item ' || draw(id, salt, 50000);
CREATE MACRO money(id, salt) AS (draw(id, salt, 100000) * 0.01)::DECIMAL(10, 2);
CREATE MACRO moment(id, salt) AS TIMESTAMP '2021-01-01' + to_seconds(draw(id, salt, 30000000));
CREATE SCHEMA shape;

CREATE VIEW shape.narrow AS
  SELECT id, code(id, 'code') AS code, CASE WHEN id % 50 > 0 THEN money(id, 'amount') END AS amount, moment(id, 'sold') AS sold
  FROM range(${rows}) t(id);

CREATE VIEW shape.wide AS
  SELECT id, code(id, 'code') AS code, ${columns} FROM range(${rows} // 25) t(id);

CREATE VIEW shape.nested AS
  SELECT id, code(id, 'code') AS code, {city: code(id, 'city'), zip: draw(id, 'zip', 99999)} AS address,
    [{sku: code(id, i), price: money(id, i)} FOR i IN range(1 + id % 5)] AS items,
    MAP {'a': code(id, 'a'), 'b': code(id, 'b')} AS tags
  FROM range(${rows} // 4) t(id)

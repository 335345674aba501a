-- A seller of train tickets, with three channels. Each view in the schema `star` is a table of the workload.
-- Every value is a hash of its row's number, so the rows are the same on each run.
-- At ${percent} = 100 there are 6.9M facts on 1,826 days. A smaller size also uses fewer of the days.
CREATE MACRO draw(id, salt, n) AS (hash(hash(id), salt) % n)::BIGINT;
CREATE MACRO pick(id, salt, choices) AS choices[1 + draw(id, salt, len(choices))];
CREATE MACRO sometimes_null(id, salt, value) AS CASE WHEN draw(id, salt || ' is null', 40) > 0 THEN value END;
CREATE MACRO money(cents) AS (cents * 0.01)::DECIMAL(9, 2);
CREATE MACRO sized(n) AS n::BIGINT * ${percent} // 100;
CREATE MACRO on_used_day(n) AS 1000 + n - n % greatest(1, least(23, 100 // ${percent}));
CREATE MACRO word(id, salt) AS
  pick(id, salt || 1, ['Al', 'Bre', 'Cor', 'Dun', 'El', 'Fal', 'Gar', 'Hol', 'Is', 'Kir', 'Lan', 'Mor'])
  || pick(id, salt || 2, ['an', 'ber', 'ding', 'en', 'ing', 'ley', 'ner', 'ring', 'sen', 'ter'])
  || pick(id, salt || 3, ['by', 'dale', 'ford', 'ham', 'mouth', 'stead', 'ton', 'wick']);

CREATE MACRO bookings(channel, n) AS TABLE
  WITH legs AS (
    SELECT id, id // 4 AS booking, 1 + draw(id, 'seats', 6) AS seats, 300 + draw(id, 'price', 20000) AS price,
      draw(id, 'discount', 4) * draw(id, 'off', 70) AS discount, draw(id // 4, 'day', 1826) AS day
    FROM range(channel * 10000000000, channel * 10000000000 + sized(n)) t(id))
  SELECT booking AS booking_id, (id % 4)::INT AS leg,
    draw(id, 'route', 18000) AS route_key,
    sometimes_null(id, 'traveller', draw(booking, 'traveller', sized(100000))) AS traveller_key,
    sometimes_null(id, 'station', draw(booking, 'station', 400)) AS station_key,
    sometimes_null(id, 'fare', draw(id, 'fare', 300)) AS fare_key,
    sometimes_null(id, 'travel', 1000 + day + draw(id, 'ahead', 120)) AS travel_day_key,
    sometimes_null(id, 'seats', seats::INT) AS seats,
    sometimes_null(id, 'price', money(price)) AS list_price,
    sometimes_null(id, 'discount', money(discount * seats)) AS discount,
    sometimes_null(id, 'paid', money((price - discount) * seats)) AS paid,
    sometimes_null(id, 'tax', money((price - discount) * seats // 12)) AS tax,
    sometimes_null(id, 'fee', money(draw(id, 'fee', 500))) AS fee,
    sometimes_null(id, 'margin', money((price - discount - draw(id, 'cost', 12000)) * seats)) AS margin,
    sometimes_null(id, 'class', pick(id, 'class', ['first', 'second', 'second', 'second', 'sleeper'])) AS seat_class,
    'R' || hex(draw(booking, 'reference', 4000000000)) AS ticket_code,
    sometimes_null(id, 'day', on_used_day(day)) AS day_key
  FROM legs;

CREATE MACRO refunds(channel, n) AS TABLE
  WITH refunded AS (SELECT booking_id * 4 + leg AS id, * FROM bookings(channel, n) WHERE draw(id, 'refund', 10) = 0)
  SELECT booking_id, leg, route_key, traveller_key, station_key, seats,
    paid AS amount, sometimes_null(id, 'penalty', money(draw(id, 'penalty', 1500))) AS penalty,
    pick(id, 'reason', ['cancelled train', 'change of plan', 'delay', 'illness', 'paid twice', 'strike']) AS reason,
    on_used_day(day_key - 1000 + draw(id, 'later', 30)) AS day_key
  FROM refunded;

CREATE SCHEMA star;
CREATE VIEW star.counter_bookings AS FROM bookings(1, 3600000);
CREATE VIEW star.app_bookings AS FROM bookings(2, 1800000);
CREATE VIEW star.agency_bookings AS FROM bookings(3, 900000);
CREATE VIEW star.counter_refunds AS FROM refunds(1, 3600000);
CREATE VIEW star.app_refunds AS FROM refunds(2, 1800000);
CREATE VIEW star.agency_refunds AS FROM refunds(3, 900000);

CREATE VIEW star.calendar AS
  WITH days AS (SELECT id, DATE '2019-01-01' + (id - 1000)::INT AS d FROM range(20000) t(id))
  SELECT id AS day_key, d AS day_date, year(d)::INT AS yr, quarter(d)::INT AS qtr, month(d)::INT AS mon, (id // 7)::INT AS week_no,
    dayname(d) AS day_name, CASE WHEN draw(id, 'holiday', 25) = 0 THEN 'Y' ELSE 'N' END AS holiday
  FROM days;

CREATE VIEW star.travellers AS
  SELECT id AS traveller_key, word(id, 'surname') AS surname, lower(word(id, 'mail')) || id || '@example.com' AS email,
    sometimes_null(id, 'born', (1940 + draw(id, 'born', 65))::INT) AS birth_year,
    sometimes_null(id, 'card', pick(id, 'card', ['none', 'none', 'silver', 'gold', 'student'])) AS railcard,
    draw(id, 'home', 400) AS home_station_key
  FROM range(sized(100000)) t(id);

CREATE VIEW star.routes AS
  SELECT id AS route_key, word(id, 'from') || ' to ' || word(id, 'to') AS route_name,
    pick(id, 'service', ['airport', 'express', 'local', 'night', 'regional', 'scenic']) AS service,
    word(draw(id, 'carrier', 40), 'carrier') || ' Rail' AS carrier,
    (5 + draw(id, 'km', 900))::INT AS km, money(300 + draw(id, 'base', 20000)) AS base_price
  FROM range(18000) t(id);

CREATE VIEW star.stations AS
  SELECT id AS station_key, word(id, 'station') AS station_name, word(draw(id, 'county', 30), 'county') || 'shire' AS county,
    pick(id, 'region', ['centre', 'east', 'north', 'south', 'west']) AS region, (1 + draw(id, 'platforms', 16))::INT AS platforms
  FROM range(400) t(id);

CREATE VIEW star.fares AS
  SELECT id AS fare_key, pick(id, 'kind', ['advance', 'anytime', 'group', 'off-peak', 'season']) AS fare_kind,
    pick(id, 'flexible', ['N', 'Y']) AS flexible
  FROM range(300) t(id)

-- Every engine runs this text unchanged. So each query orders its rows fully, says where NULLs go, and neither divides nor averages.
-- Its first column is its name.

SELECT 'month by carrier' AS q, r.carrier, sum(b.paid) AS paid
FROM counter_bookings b JOIN calendar c ON b.day_key = c.day_key JOIN routes r ON b.route_key = r.route_key
WHERE c.yr = 2021 AND c.mon = 11 AND r.service = 'express'
GROUP BY r.carrier ORDER BY r.carrier;

SELECT 'five dimensions' AS q, s.county, f.fare_kind, count(*) AS legs, sum(b.seats) AS seats, sum(b.discount) AS discount
FROM counter_bookings b, calendar c, travellers t, stations s, fares f, routes r
WHERE b.day_key = c.day_key AND b.traveller_key = t.traveller_key AND b.station_key = s.station_key AND b.fare_key = f.fare_key
  AND b.route_key = r.route_key AND c.yr = 2020 AND t.railcard = 'gold' AND f.flexible = 'Y' AND r.km > 300
GROUP BY s.county, f.fare_kind ORDER BY s.county, f.fare_kind;

SELECT 'share of a service' AS q, r.service, r.carrier, sum(b.paid) AS paid, sum(sum(b.paid)) OVER (PARTITION BY r.service) AS service_paid
FROM app_bookings b JOIN routes r ON b.route_key = r.route_key JOIN calendar c ON b.day_key = c.day_key
WHERE c.day_date BETWEEN DATE '2022-02-10' AND DATE '2022-03-12' AND r.service IN ('night', 'scenic')
GROUP BY r.service, r.carrier ORDER BY r.service, r.carrier;

SELECT 'holiday weeks' AS q, reason, count(*) AS refunds, sum(amount) AS amount
FROM counter_refunds
WHERE day_key IN (SELECT day_key FROM calendar WHERE week_no IN (SELECT week_no FROM calendar WHERE yr = 2021 AND holiday = 'Y'))
GROUP BY reason ORDER BY reason;

SELECT 'three channels' AS q, s.region, b.channel, sum(b.paid) AS paid, sum(b.margin) AS margin
FROM (
  SELECT 'counter' AS channel, day_key, station_key, paid, margin FROM counter_bookings
  UNION ALL SELECT 'app', day_key, station_key, paid, margin FROM app_bookings
  UNION ALL SELECT 'agency', day_key, station_key, paid, margin FROM agency_bookings) b
JOIN calendar c ON b.day_key = c.day_key JOIN stations s ON b.station_key = s.station_key
WHERE c.yr = 2023 AND c.qtr = 2
GROUP BY s.region, b.channel ORDER BY s.region, b.channel;

WITH yearly AS (
  SELECT b.traveller_key, c.yr, sum(b.paid) AS paid
  FROM counter_bookings b JOIN calendar c ON b.day_key = c.day_key
  GROUP BY b.traveller_key, c.yr)
SELECT 'growing travellers' AS q, t.email, earlier.paid AS earlier_paid, later.paid AS later_paid
FROM yearly earlier JOIN yearly later ON earlier.traveller_key = later.traveller_key JOIN travellers t ON t.traveller_key = later.traveller_key
WHERE earlier.yr = 2021 AND later.yr = 2022 AND later.paid > 3 * earlier.paid
ORDER BY t.email LIMIT 100;

SELECT 'rollup of places' AS q, s.region, s.county, sum(b.margin) AS margin, count(b.fee) AS fees
FROM counter_bookings b JOIN calendar c ON b.day_key = c.day_key JOIN stations s ON b.station_key = s.station_key
WHERE c.yr = 2022
GROUP BY ROLLUP (s.region, s.county) ORDER BY s.region NULLS FIRST, s.county NULLS FIRST;

SELECT 'best routes' AS q, service, route_key, paid, place
FROM (
  SELECT r.service, r.route_key, sum(b.paid) AS paid, rank() OVER (PARTITION BY r.service ORDER BY sum(b.paid) DESC NULLS LAST) AS place
  FROM app_bookings b JOIN calendar c ON b.day_key = c.day_key JOIN routes r ON b.route_key = r.route_key
  WHERE c.yr = 2020 AND c.qtr IN (3, 4)
  GROUP BY r.service, r.route_key) ranked
WHERE place <= 10 ORDER BY service, place, route_key;

SELECT 'net of refunds' AS q, s.county, sum(b.paid - coalesce(x.amount, 0)) AS kept, count(x.booking_id) AS refunds
FROM app_bookings b LEFT JOIN app_refunds x ON b.booking_id = x.booking_id AND b.leg = x.leg
JOIN calendar c ON b.day_key = c.day_key JOIN stations s ON b.station_key = s.station_key
WHERE c.day_date BETWEEN DATE '2021-05-01' AND DATE '2021-06-30'
GROUP BY s.county ORDER BY s.county;

WITH by_app AS (
  SELECT DISTINCT b.traveller_key FROM app_bookings b JOIN calendar c ON b.day_key = c.day_key WHERE c.yr = 2019),
by_agency AS (
  SELECT DISTINCT b.traveller_key FROM agency_bookings b JOIN calendar c ON b.day_key = c.day_key WHERE c.yr = 2019)
SELECT 'channel overlap' AS q, count(p.traveller_key) AS app, count(g.traveller_key) AS agency, count(*) AS either
FROM by_app p FULL JOIN by_agency g ON p.traveller_key = g.traveller_key;

SELECT 'counter only' AS q, t.railcard, count(*) AS travellers
FROM travellers t
WHERE EXISTS (
    SELECT 1 FROM counter_bookings b JOIN calendar c ON b.day_key = c.day_key
    WHERE b.traveller_key = t.traveller_key AND c.yr = 2023 AND c.mon <= 3)
  AND NOT EXISTS (
    SELECT 1 FROM app_bookings b JOIN calendar c ON b.day_key = c.day_key
    WHERE b.traveller_key = t.traveller_key AND c.yr = 2023 AND c.mon <= 3)
GROUP BY t.railcard ORDER BY t.railcard NULLS FIRST;

SELECT 'refunded and rebooked' AS q, x.reason, count(*) AS legs, sum(b.paid) AS first_paid, sum(again.paid) AS then_paid
FROM counter_bookings b JOIN counter_refunds x ON b.booking_id = x.booking_id AND b.leg = x.leg
JOIN app_bookings again ON again.traveller_key = x.traveller_key
JOIN calendar c1 ON b.day_key = c1.day_key JOIN calendar c2 ON x.day_key = c2.day_key JOIN calendar c3 ON again.day_key = c3.day_key
WHERE c1.yr = 2022 AND c1.mon = 4 AND c2.yr = 2022 AND c2.mon BETWEEN 4 AND 6 AND c3.yr = 2022 AND c3.qtr >= 3
GROUP BY x.reason ORDER BY x.reason;

WITH refunded AS (
  SELECT x.traveller_key, x.station_key, sum(x.amount) AS amount
  FROM counter_refunds x JOIN calendar c ON x.day_key = c.day_key WHERE c.yr = 2020
  GROUP BY x.traveller_key, x.station_key)
SELECT 'large refunds' AS q, t.email, a.station_key, a.amount
FROM refunded a JOIN travellers t ON a.traveller_key = t.traveller_key
WHERE a.amount * 2 > (SELECT max(other.amount) FROM refunded other WHERE other.station_key = a.station_key)
ORDER BY t.email, a.station_key LIMIT 100;

WITH monthly AS (
  SELECT r.service, c.yr, c.mon, sum(b.paid) AS paid
  FROM agency_bookings b JOIN calendar c ON b.day_key = c.day_key JOIN routes r ON b.route_key = r.route_key
  WHERE c.yr = 2021 OR (c.yr = 2020 AND c.mon = 12)
  GROUP BY r.service, c.yr, c.mon)
SELECT 'running totals' AS q, service, yr, mon, paid - lag(paid) OVER (PARTITION BY service ORDER BY yr, mon) AS growth,
  sum(paid) OVER (PARTITION BY service ORDER BY yr, mon ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS so_far
FROM monthly ORDER BY service, yr, mon;

SELECT 'routes of two channels' AS q, count(*) AS routes
FROM (
  SELECT b.route_key FROM counter_bookings b JOIN calendar c ON b.day_key = c.day_key WHERE c.yr = 2019 AND c.day_name = 'Sunday'
  INTERSECT
  SELECT b.route_key FROM agency_bookings b JOIN calendar c ON b.day_key = c.day_key WHERE c.yr = 2019 AND c.qtr = 4) shared;

SELECT 'after a scalar' AS q, b.seat_class, count(DISTINCT b.ticket_code) AS tickets, sum(b.tax) AS tax
FROM app_bookings b JOIN calendar c ON b.day_key = c.day_key
WHERE c.week_no BETWEEN (SELECT min(week_no) FROM calendar WHERE yr = 2023 AND mon = 7) AND (SELECT max(week_no) FROM calendar WHERE yr = 2023 AND mon = 8)
GROUP BY b.seat_class ORDER BY b.seat_class NULLS FIRST;

SELECT 'takings less refunds' AS q, r.service, m.channel, sum(m.amount) AS amount
FROM (
  SELECT 'app' AS channel, day_key, route_key, paid AS amount FROM app_bookings
  UNION ALL SELECT 'app', day_key, route_key, -amount FROM app_refunds
  UNION ALL SELECT 'agency', day_key, route_key, paid FROM agency_bookings
  UNION ALL SELECT 'agency', day_key, route_key, -amount FROM agency_refunds) m, calendar c, routes r
WHERE m.day_key = c.day_key AND m.route_key = r.route_key AND c.day_date BETWEEN DATE '2020-08-01' AND DATE '2020-08-28'
GROUP BY ROLLUP (r.service, m.channel) ORDER BY r.service NULLS FIRST, m.channel NULLS FIRST;

-- The rest read every partition.

SELECT 'by day of travel' AS q, c.day_name, sum(CASE WHEN b.travel_day_key - b.day_key <= 30 THEN 1 ELSE 0 END) AS late, count(*) AS legs
FROM agency_bookings b JOIN calendar c ON b.travel_day_key = c.day_key
WHERE c.yr = 2022
GROUP BY c.day_name ORDER BY c.day_name;

SELECT 'price bands' AS q, seat_class, count(*) AS legs, count(day_key) AS dated, max(list_price) AS dearest,
  sum(CASE WHEN list_price < 50 THEN paid END) AS cheap, sum(CASE WHEN list_price >= 50 THEN paid END) AS dear
FROM counter_bookings WHERE seats BETWEEN 2 AND 4
GROUP BY seat_class ORDER BY seat_class NULLS FIRST;

SELECT 'never refunded' AS q, t.surname, count(*) AS legs, sum(b.paid) AS paid
FROM agency_bookings b JOIN travellers t ON b.traveller_key = t.traveller_key
LEFT JOIN agency_refunds x ON b.booking_id = x.booking_id
WHERE x.booking_id IS NULL AND t.surname LIKE 'Kir%'
GROUP BY t.surname ORDER BY t.surname;

-- Queries over awkward values, which Spark must answer as the embedded engine does. The values come
-- from tables, since Skep computes a constant expression itself.
CREATE TABLE texts (s STRING) STORED AS PARQUET;
INSERT INTO texts VALUES (NULL), (''), (' '), ('a'), ('Ab cD-ef\tgh'), ('  pad  '), ('a,b,,c,,'), ('k:1,j:2,k:3,x'),
  ('straße İ ΣΑΣ ǆ'), ('北京　市 éa'), ('😀a😀'), ('100%_\\'), ('it\'s "q"'), ('line\n'), ('aaa'), ('FALSE'), ('off'), ('ff'), ('YWI=');
CREATE TABLE numerals (s STRING) STORED AS PARQUET;
INSERT INTO numerals VALUES (NULL), (''), ('.'), ('-'), ('1.'), ('.5'), ('-.5'), ('+7'), (' 12 '), ('\t12\n'), ('\00112'), ('1 2'), ('1.995'),
  ('1e2'), ('1E-2'), ('1e'), ('1e400'), ('1d'), ('1F'), ('1L'), ('0x1F'), ('1_0'), ('1,0'), ('inf'), ('Infinity'), ('-Infinity'), ('nan'),
  ('NaN'), ('128'), ('-129'), ('2147483648'), ('9223372036854775808'), ('-9223372036854775808'), ('１２'), ('-0'), ('007'), ('1.2.3');
CREATE TABLE times (s STRING) STORED AS PARQUET;
INSERT INTO times VALUES (NULL), (''), ('2021'), ('2021-03'), ('2021-3-4'), (' 2021-03-04 '), ('2021-03-041'), ('2021-03-04x'), ('21-03-04'),
  ('2021-02-30'), ('2021-02-30 01:02:03'), ('2021-13-01'), ('2021/03/04'), ('20210304'), ('20210229'), ('2021-03-04 5:6:7'), ('2021-03-04 05:06'),
  ('2021-03-04T05:06'), ('2021-03-04t05:06:07'), ('2021-03-04T05:06:07.5'), ('2021-03-04 05:06:07.1234567'), ('2021-03-04 24:00:00'), ('2021-03-04 13:61:00'),
  ('2021-03-04 05:06:07Z'), ('2021-03-04 05:06:07+08:00'), ('2021-03-04T05:06:07+08:00'), ('2021-03-04 05:06:07 Asia/Tokyo'), ('12:30:15'), ('12:30'),
  ('2021-03-14 02:30:00'), ('2021-11-07 01:30:00'), ('2021-03-28 02:30:00'), ('2021-10-31 02:30:00'), ('1969-12-31 23:59:59.5'), ('2020-12-27 12:00:00'), ('2021-01-31 00:00:00'),
  ('2024-02-29 23:59:59'), ('9998-12-31 23:59:59'), ('04/mar/2021:05:06:07 -0130'), ('3/4/21 12:06 am'), ('3/4/21 1:06 PM');
CREATE TABLE wholes (i INT, l BIGINT, t TINYINT) STORED AS PARQUET;
INSERT INTO wholes VALUES (NULL, NULL, NULL), (0, 0, 0), (1, 1, 1), (-1, -1, -1), (2, 65, 2), (-3, -250, -3), (7, 4294967297, 127), (25, 9007199254740993, -128),
  (2147483647, 9223372036854775807, 5), (-2147483648, -9223372036854775807, 15);
CREATE TABLE reals (d DOUBLE, f FLOAT, m DECIMAL(10,3), w DECIMAL(38,18)) STORED AS PARQUET;
INSERT INTO reals VALUES (NULL, NULL, NULL, NULL), (0, 0, 0, 0), (1.005, 1.005, 1.005, 1.005), (-2.5, -2.5, -2.5, -2.5), (0.5, 0.1, 0.5, 0.000000000000000001),
  (1e-8, 1e-8, 0.001, 0.00000001), (-0.4, -0.4, -0.4, 0.333333333333333333), (1e20, 1e20, 9999999.999, 12345678901234567890.123456789012345678), (300.75, 16777217, -255.5, -99999.5);
CREATE TABLE specials (d DOUBLE) STORED AS PARQUET;
INSERT INTO specials VALUES ('NaN'), ('Infinity'), ('-Infinity'), (1e308);
CREATE TABLE lists (a ARRAY<INT>, b ARRAY<STRING>) STORED AS PARQUET;
INSERT INTO lists SELECT if(i IS NULL, NULL, array(i, NULL, 1, i)), split(nullif(concat(i, ',x,'), '0,x,'), ',') FROM wholes WHERE i IS NULL OR i BETWEEN 0 AND 2;

SELECT s, CAST(s AS TINYINT), CAST(s AS INT), CAST(s AS BIGINT), CAST(s AS FLOAT), CAST(s AS DOUBLE), CAST(s AS DECIMAL(5,2)), CAST(s AS DECIMAL(38,10)),
  CAST(s AS BOOLEAN), s = 12, s + 1, s IN (7, 12), CAST(s AS CHAR(3)), CAST(s AS VARCHAR(2)) FROM numerals;
SELECT sum(s), avg(s), count(DISTINCT s), max(s) FROM numerals WHERE length(s) < 3;
SELECT s, CAST(s AS DATE), CAST(s AS TIMESTAMP), year(s), weekofyear(s), dayofweek(s), quarter(s), hour(s), minute(s), second(s), date_add(s, -400), datediff(s, '2021-01-01'),
  last_day(s), next_day(s, 'tue'), next_day(s, 'x'), add_months(s, -13), if(year(s) > 1600, add_months(s, -1, 'yyyy-MM-dd HH:mm'), NULL), months_between(s, '2021-02-28 10:00:00'), trunc(s, 'Q'), trunc(s, 'mm') FROM times;
SELECT t, floor_week(t), floor_quarter(t), floor_day(t), floor_hour(t), floor_second(t), t - INTERVAL '1' MONTH, t - INTERVAL '1 02:03:04.5' DAY TO SECOND, to_date(t) - INTERVAL '1' DAY,
  t - TIMESTAMP '2021-03-14 00:00:00', hour(t - TIMESTAMP '2021-03-14 00:00:00'), from_utc_timestamp(t, 'PST'), to_utc_timestamp(t, 'Europe/Berlin'), to_utc_timestamp(t, if(t > '2021-03-05', '+08:00', 'GMT+8')),
  array(t), to_date(t) < t FROM (SELECT CAST(s AS TIMESTAMP) AS t FROM times WHERE s < '9') x;
SELECT s, unix_timestamp(s), unix_timestamp(s, 'yyyy-MM-dd'), unix_timestamp(s, 'yyyyMMdd'), unix_timestamp(s, 'yyyy-MM-dd HH:mm:ss'), unix_timestamp(s, 'yyyy-M-d H:m:s'),
  unix_timestamp(s, 'yyyy-MM-dd hh:mm:ss'), unix_timestamp(s, 'yyyy-MM'), unix_timestamp(s, "yyyy-MM-dd'T'HH:mm:ss"), unix_timestamp(s, "yyyy-MM-dd'T'HH:mm:ssXXX"), unix_timestamp(s, 'yyyy-MM-dd HH:mm:ssX'),
  unix_timestamp(s, 'yyyy-MM-dd HH:mm:ss.S'), unix_timestamp(s, 'dd/MMM/yyyy:HH:mm:ss Z'), unix_timestamp(s, 'M/d/yy h:mm a'), unix_timestamp(s, 'yy-MM-dd'), unix_timestamp(CAST(s AS TIMESTAMP)) FROM times;
SELECT s, date_format(s, 'y yy yyyy u Y YY M MM MMM MMMM d dd D DDD w ww W e Q'), date_format(s, "E EEEE a h hh H HH k K m s S SSS SSSSSSSSS 'o''clock' Z XXX"), from_unixtime(unix_timestamp(s)) FROM times;
SET hive.local.time.zone=Europe/Berlin;
SELECT s, unix_timestamp(s), unix_timestamp(s, 'yyyy-MM-dd HH:mm:ss'), date_format(s, 'yyyy-MM-dd HH:mm'), from_unixtime(unix_timestamp(s) + 1800) FROM times WHERE s LIKE '20__-%';
SET hive.datetime.formatter=SIMPLE;
SELECT s, unix_timestamp(s), unix_timestamp(s, 'yyyy-MM-dd'), unix_timestamp(s, 'yyyy-MM-dd HH:mm:ssXXX'), date_format(s, 'yyyy YYYY u w W S SSS SSSS MMMMM hh') FROM times WHERE s LIKE '20__-%';
SET hive.local.time.zone=GMT+08:00;
SELECT s, unix_timestamp(s), unix_timestamp(s, 'yyyyMMdd'), unix_timestamp(s, 'M/d/yy h:mm a'), from_unixtime(86400 * length(s), 'yyyy-MM-dd HH z') FROM times;
RESET hive.local.time.zone hive.datetime.formatter;
SET hive.strict.timestamp.conversion=false;
SELECT i, CAST(i AS TIMESTAMP), CAST(i / 8 AS TIMESTAMP), CAST(CAST(i AS TIMESTAMP) AS BIGINT), CAST(CAST(i AS TIMESTAMP) AS DOUBLE), from_unixtime(i), from_unixtime(i * 1000L, 'yyyy') FROM wholes WHERE i > -5;

SELECT s, length(s), octet_length(s), upper(s), lower(s), initcap(s), reverse(s), trim(s), ltrim(s, ' a'), rtrim(s, ''), ascii(s), quote(s), hex(s), hex(unhex(s)), base64(binary(s)), hex(unbase64(s)),
  md5(s), sha1(s), sha2(s, 224), crc32(s), hash(s), hash(CAST(s AS VARCHAR(3)), CAST(s AS CHAR(4))), murmur_hash(s), conv(s, 16, 10), mask(s), mask_first_n(CAST(s AS VARCHAR(5)), 2), mask_hash(s), CAST(s AS BOOLEAN), concat(CAST(s AS CHAR(4)), '|'),
  split(s, ','), split(s, ''), str_to_map(s), str_to_map(s, ',', '[:.]'), regexp_extract(s, '(a)|(b)', 2), regexp_replace(s, '', '-'), regexp_replace(s, '(\\w)$', '<$1>'), translate(s, 'a😀b', 'x'),
  array(s), named_struct('c', CAST(s AS CHAR(3))), to_json(map('k', s)), printf('%5s|', s), hex(encode(s, 'UTF-16')) FROM texts;
SELECT a.s, b.s, instr(a.s, b.s), locate(b.s, a.s), locate(b.s, a.s, 2), replace(a.s, b.s, '#'), a.s LIKE b.s, find_in_set(b.s, a.s), levenshtein(a.s, b.s), lpad(a.s, 4, b.s), rpad(a.s, 4, b.s), concat_ws(b.s, a.s, NULL, 'z'),
  substring_index(a.s, b.s, -1), trim(a.s, b.s), a.s < b.s, nullif(a.s, b.s), greatest(a.s, b.s), field(a.s, b.s, 'a')
  FROM texts a, (SELECT explode(array(NULL, '', 'a', 'aa', ',', '%', '_a_', '100\\%\\_\\', '😀')) AS s) b;
SELECT s, p, s RLIKE p, split(s, p) FROM texts, (SELECT explode(array(NULL, '', '^', 'e$', '\\s', 'a*')) AS p) x;
SELECT s, i, substr(s, i), substr(s, l, 2), substr(s, 2, i), substr(s, -2, t), lpad(s, t, 'xy'), repeat(s, t % 3), space(t % 3), elt(i, s, 'b'), substring_index(s, ',', t) FROM texts, wholes WHERE length(s) IN (0, 3, 8) OR s IS NULL;
SELECT j, get_json_object(j, '$.a'), get_json_object(j, '$.a[*]'), get_json_object(j, '$.a.b'), get_json_object(j, '$[0].a'), x, y
  FROM (SELECT explode(array(NULL, '', '1', '{"a":1.50,"a":1e2}', '{"a":[{"b":1}]}', '[{"a":"x"}]', "{'a':1}", '{"a":"\\q\\u00e9","b":null}', '{"a":1} x', ' {"a":{"b":[]}}')) AS j) t LATERAL VIEW json_tuple(j, 'a', 'b') u AS x, y;

SELECT a.i, b.i, a.i + b.i, a.l * b.l, a.t - b.t, a.t / b.t, a.l % b.l, a.i DIV b.i, pmod(a.i, b.i), pmod(a.l, b.l), pmod(a.t, b.t), a.i & b.l, a.t ^ b.t, shiftleft(a.i, b.t), shiftright(a.l, b.t), shiftrightunsigned(a.t, b.t)
  FROM wholes a, wholes b;
SELECT i, -i, abs(i), abs(t), ~t, CAST(l AS INT), CAST(i AS TINYINT), CAST(l AS FLOAT), CAST(l AS DECIMAL(10,0)), CAST(i AS BOOLEAN), round(i, -1), bround(t, -1), trunc(l, -2), hex(i), bin(t), hex(chr(l)), factorial(t), conv(l, 10, -16),
  hash(i, l, t), murmur_hash(i), murmur_hash(CAST(l AS SMALLINT)), width_bucket(i, 25, -3, 4), width_bucket(l, -250, 100, 7), mask_last_n(nullif(l, 0), 2),
  murmur_hash(l, t, date_add('2021-01-01', t)), format_number(l, 1), CAST(i > 0 AS STRING), INTERVAL (t) MONTH, INTERVAL (t) HOUR, i BETWEEN t AND NULL, i IN (1, NULL) FROM wholes;
SELECT d, CAST(d AS INT), CAST(d AS TINYINT), CAST(d AS DECIMAL(6,2)), CAST(f AS DECIMAL(20,10)), CAST(f AS DOUBLE), CAST(f AS STRING), f = 0.1, round(d), round(d, 2), round(f, 2), bround(d), round(d, -2), trunc(d, 1), floor(d), ceil(d), sign(d),
  sqrt(d), ln(d) IS NULL, log(d, 8) IS NULL, log2(d) IS NULL, asin(d) IS NULL, pow(d, 2), d % 2, pmod(d, -2), 1 / d, format_number(d, 2), hash(d, f), murmur_hash(d, f), width_bucket(d, -1, 301, 600), width_bucket(m, -2.5, 2.5, 5) FROM reals;
SELECT d, CAST(d AS BIGINT), CAST(d AS FLOAT), CAST(d AS DECIMAL(6,2)), CAST(d AS BOOLEAN), round(d, 1), floor(d), sqrt(d), ln(d) IS NULL, acos(d), d > 1, d = d, d % 2 FROM specials;
SELECT m, w, CAST(w AS STRING), CAST(m AS TINYINT), CAST(w AS BIGINT), CAST(w AS DOUBLE), CAST(w AS DECIMAL(6,1)), round(m), round(m, 5), round(w, 2), bround(m, 0), round(m, -2), trunc(m, 2), trunc(w, -1), floor(m), ceil(w), sign(m), abs(w),
  array(m, w), hash(m), format_number(m, 1), w > CAST(m AS DECIMAL(38,0)) FROM reals;
SELECT a.m, b.m, a.m + b.w, a.w - b.w, a.m * b.m, a.m * b.w, a.w * b.w, a.m / b.m, a.w / b.m, a.m / b.w, a.w % b.m, pmod(a.m, b.m), a.m * 3, a.m / 7 FROM reals a, reals b;
SELECT sum(m), avg(m), sum(w), avg(w), avg(DISTINCT m), min(f), count(m, w), percentile_disc(0.5) WITHIN GROUP (ORDER BY m DESC), percentile_cont(0.25) WITHIN GROUP (ORDER BY m DESC), round(percentile_approx(m, 0.3), 9) FROM reals;
SELECT sum(l), avg(l), avg(i), percentile(t, array(0.1, 0.5)), min(struct(i, t)), max(struct(i, t)), sort_array(collect_set(t % 2)) FROM wholes;
SELECT count(*), sum(i), collect_list(i), collect_set(i), stddev(i), percentile(i, 0.5), percentile_approx(i, 0.5), corr(i, t), covar_pop(i, t), regr_count(i, t) FROM wholes WHERE t = 99;
SELECT var_samp(i), stddev_samp(i), variance(i), covar_samp(i, t), corr(i, t), regr_slope(i, t), regr_r2(i, t), regr_intercept(i, t), regr_sxx(i, t) FROM wholes WHERE t = 1;
SELECT regr_slope(1, t), regr_r2(1, t), regr_r2(t, 1), corr(1, t), regr_intercept(t, 1) FROM wholes;
SELECT t, count(*), collect_list(i), grouping__id FROM wholes WHERE t = 99 GROUP BY t WITH ROLLUP;
SELECT collect_list(i), collect_set(t % 2) FROM (SELECT * FROM wholes ORDER BY t DESC NULLS LAST LIMIT 20) x;
SELECT m, avg(m) OVER w, avg(w) OVER w, count(DISTINCT sign(m)) OVER (), sum(DISTINCT sign(m)) OVER (), lag(m, 2, d) OVER o, lead(m, 0) OVER o, last_value(m, true) OVER w, ntile(4) OVER o,
  count(*) OVER (ORDER BY m DESC RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING), count(*) OVER (ORDER BY d RANGE 1 PRECEDING) FROM reals WINDOW o AS (ORDER BY m), w AS (ORDER BY m ROWS 1 PRECEDING);
SELECT i, i IN (SELECT t FROM wholes), i NOT IN (SELECT t FROM wholes WHERE t > 0), i IN (SELECT t FROM wholes WHERE t = 99), i > ALL (SELECT t FROM wholes WHERE t < 3), i < ANY (SELECT t FROM wholes) FROM wholes;
SELECT i FROM (SELECT i, i > 0 AS positive FROM wholes) x WHERE positive;

SELECT a, b, size(b), a[i], sort_array(a), array_distinct(a), array_min(a), array_contains(a, i), array_remove(a, i), array_union(a, array(i)), array_intersect(a, array(i, NULL)), array_except(a, array(i)),
  array_slice(a, i, 2), array_join(a, '-'), array_join(b, '', '?'), concat_ws('|', b, 'z'), map(1, a, nvl(i, 0), NULL)[i], size(map(1, 1, nvl(i, 0), 2)), map_keys(if(i > 0, map(i, 1), NULL)), hash(a) FROM lists, wholes WHERE i IS NULL OR i BETWEEN -1 AND 7;
SELECT a, p, v, x, y FROM lists LATERAL VIEW OUTER posexplode(a) e AS p, v LATERAL VIEW stack(2, p, b[1], v) s AS x, y;
CREATE TABLE maps AS SELECT map('z', m, 'y', NULL, 'a', 1, 'm', m) AS numbers, str_to_map('z:1,a,m:') AS words, map('k', d) AS single FROM reals;
INSERT INTO maps SELECT map(s, 1, 'b', 2), map(s, s, 'b', NULL), NULL FROM texts WHERE s LIKE '%a%';
SELECT * FROM maps;
SELECT s, hash(CAST(s AS TIMESTAMP)) FROM times WHERE coalesce(s, '') <> '21-03-04';
SELECT s, mask(CAST(s AS CHAR(4))), mask_first_n(CAST(s AS CHAR(4)), 2), mask_show_first_n(CAST(s AS CHAR(6)), 1), mask_hash(CAST(s AS VARCHAR(3))) FROM numerals;

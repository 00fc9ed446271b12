-- A ledger of format 1, as release 0.1.0 wrote it for ShopApp. Ids, hosts and times were then made
-- plain, and the windows endless. Never edit it: a new format gets a new file beside this one.

CREATE TABLE holdfire_schema (version INTEGER NOT NULL);
CREATE TABLE holdfire_calls (
  call_key BLOB NOT NULL PRIMARY KEY,
  id TEXT NOT NULL,
  tool TEXT NOT NULL,
  receipt INTEGER NOT NULL,
  attempts BIGINT NOT NULL,
  twin_refused INTEGER NOT NULL,
  fence BIGINT NOT NULL,
  owner BIGINT,
  outcome TEXT NOT NULL,
  crashed INTEGER NOT NULL,
  started_at BIGINT NOT NULL,
  ended_at BIGINT,
  expires_at BIGINT,
  doubt_window BIGINT,
  settled_window BIGINT,
  replay_window BIGINT,
  host TEXT NOT NULL,
  pid BIGINT NOT NULL,
  trace_id TEXT,
  span_id TEXT,
  error_class TEXT,
  bound_arguments BLOB,
  result_digest BLOB,
  slots TEXT,
  nested TEXT,
  items TEXT,
  arguments TEXT,
  result TEXT);
CREATE INDEX holdfire_calls_unsettled ON holdfire_calls (id) WHERE outcome IN ('unknown', 'partial');
CREATE INDEX holdfire_calls_expiry ON holdfire_calls (expires_at) WHERE expires_at IS NOT NULL;
CREATE TABLE holdfire_owners (
  id BIGINT NOT NULL PRIMARY KEY,
  host TEXT NOT NULL,
  pid BIGINT NOT NULL,
  lease_until BIGINT NOT NULL,
  judges_from BIGINT NOT NULL);
CREATE TABLE holdfire_resolutions (
  id TEXT NOT NULL,
  tool TEXT NOT NULL,
  attempts BIGINT NOT NULL,
  outcome TEXT NOT NULL,
  resolved_at BIGINT NOT NULL,
  resolved_by TEXT NOT NULL,
  host TEXT NOT NULL,
  reason TEXT);
CREATE INDEX holdfire_resolutions_age ON holdfire_resolutions (resolved_at);

INSERT INTO holdfire_schema VALUES (1);
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, host, pid, bound_arguments, result_digest, arguments, result)
  VALUES (X'0e90aedaf0dd96e4f9af6d6b4241228194b4113b6d222e45a129928a5061eaae', '00000000-0000-7000-8000-000000000001', 'order', 0, 1, 0, -767500811159670484, 'applied', 0, 1735689601000, 1735689601020, 'web-1', 3536, X'32ebb1abcc1c601ceb9c4e3c4faba0caa5b85bb98c4f1e6612c40faa528a91c9', X'66583040bf5882c99d49c401feb5628f254f70d23cfa04c677dc058d42e1bf0d', '["done","<not shown>"]', '{"key":"done","pid":3536}');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, host, pid, trace_id, span_id, error_class, bound_arguments, arguments)
  VALUES (X'f614fc1980969114c110c4ce24cc748fb472cdfc4db502b68f36445ad9587460', '00000000-0000-7000-8000-000000000002', 'order', 0, 1, 0, 6555361359050816375, 'unknown', 0, 1735689602000, 1735689602020, 'web-1', 3536, '4bf9e70d5d1bc6313c4b6dc1c4673c18', 'c8e306fca3ab6d77', 'java.io.UncheckedIOException', X'32ebb1abcc1c601ceb9c4e3c4faba0caa5b85bb98c4f1e6612c40faa528a91c9', '["lost","<not shown>"]');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, replay_window, host, pid, error_class, items, arguments)
  VALUES (X'b38381f72ba1f91f470911f94974faf736b6b80b9a85c9f751cf072d1b136b2a', '00000000-0000-7000-8000-000000000003', 'import', 0, 1, 0, -8068040641994243249, 'partial', 0, 1735689603000, 1735689603020, 0, 'web-1', 3536, 'dev.holdfire.NotAppliedException', '[["a","applied"],["b","applied"],["c","not_applied"]]', '[["a","b","c"],"<not shown>"]');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, replay_window, host, pid, error_class, arguments)
  VALUES (X'780745af0e40837ba9c7450d32c5bff9ea46208ba699d7e3abd84d4b3453f62b', '00000000-0000-7000-8000-000000000004', 'note', 0, 1, 0, 2696738421119407165, 'unknown', 0, 1735689604000, 1735689604020, 0, 'web-1', 3536, 'java.io.UncheckedIOException', '["note","<not shown>"]');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, host, pid, result_digest, slots, result)
  VALUES (X'a631a577524a758a104ba45f67262783f6c44f7ff9d716b4b7eae13a6ddd1266', '00000000-0000-7000-8000-000000000005', 'mail', 1, 1, 0, 5790265710221246121, 'applied', 0, 1735689605000, 1735689605020, 'web-1', 3536, X'f3a5bee72a6e5c667f6dcec6317f749d989ab0db59a1868f789fd6c203c7c373', '[{"key":"a631a577524a758a104ba45f67262783f6c44f7ff9d716b4b7eae13a6ddd1266","run":-5584984029051174989,"keep":86400000}]', '"mail 6"');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, replay_window, host, pid, result_digest, slots, arguments, result)
  VALUES (X'd9774a657d9c6a7a12a7a27b8000d8fafe56e83de67545d11b9c6eb9f6a32d84', '00000000-0000-7000-8000-000000000006', 'mail', 0, 1, 0, -7086410299737644182, 'applied', 0, 1735689606000, 1735689606020, 0, 'web-1', 3536, X'8aa2bcb5d602a1a412d05dc0a732b25993168a11a3cb46aa1846d3a5f35a513d', '[{"key":"e18bf69b34a7c44b115e192c1ad2f91ae0d247b1e20400c8ae135642e45ae08e","run":-5584984029051174989,"keep":86400000}]', '["hello","<not shown>"]', '"mail 7"');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, host, pid, result_digest, slots, result)
  VALUES (X'e18bf69b34a7c44b115e192c1ad2f91ae0d247b1e20400c8ae135642e45ae08e', '00000000-0000-7000-8000-000000000006', 'mail', 1, 1, 0, 6902137755460440030, 'applied', 0, 1735689606000, 1735689606020, 'web-1', 3536, X'8aa2bcb5d602a1a412d05dc0a732b25993168a11a3cb46aa1846d3a5f35a513d', '[{"key":"e18bf69b34a7c44b115e192c1ad2f91ae0d247b1e20400c8ae135642e45ae08e","run":-5584984029051174989,"keep":86400000}]', '"mail 7"');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, replay_window, host, pid, result_digest, slots, arguments, result)
  VALUES (X'fd44c7ab693c93e5c1530561c0dab0076ded31962a39e5e62e32c168d21a9878', '00000000-0000-7000-8000-000000000007', 'pay', 0, 1, 0, 4989004146320584624, 'applied', 0, 1735689607000, 1735689607020, 0, 'web-1', 3536, X'd3e12da0bd43549500ec9e6b978027cf3016c148e61ad0784521c36de2319f22', '[{"key":"530f597b316b324803256199a06878746f13a5cc57f00b2e8c644cedfc1db442","run":-5584984029051174989,"keep":86400000}]', '["invoice","<not shown>"]', '"paid"');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, host, pid, result_digest, slots, result)
  VALUES (X'530f597b316b324803256199a06878746f13a5cc57f00b2e8c644cedfc1db442', '00000000-0000-7000-8000-000000000007', 'pay', 1, 1, 0, 3128000207269246230, 'applied', 0, 1735689607000, 1735689607020, 'web-1', 3536, X'd3e12da0bd43549500ec9e6b978027cf3016c148e61ad0784521c36de2319f22', '[{"key":"530f597b316b324803256199a06878746f13a5cc57f00b2e8c644cedfc1db442","run":-5584984029051174989,"keep":86400000}]', '"paid"');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, replay_window, host, pid, result_digest, slots, arguments, result)
  VALUES (X'ef134e986aa790ed2b39424dcf9b3934206fb286090aee026fa383e3239045bc', '00000000-0000-7000-8000-000000000008', 'mail', 0, 1, 0, -2399779540283610118, 'applied', 0, 1735689608000, 1735689608020, 0, 'web-1', 3536, X'3a8bc98a88a062b9486d077c55e80e3000a8dd095010456f32ee8d520288a81b', '[{"key":"64fe99ae8d336de8efc7fdba540c630e33034e99f40e3f7cfe0a6e9fbff112f8","run":-5584984029051174989,"keep":86400000}]', '["goodbye","<not shown>"]', '"mail 9"');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, host, pid, result_digest, slots, result)
  VALUES (X'64fe99ae8d336de8efc7fdba540c630e33034e99f40e3f7cfe0a6e9fbff112f8', '00000000-0000-7000-8000-000000000008', 'mail', 1, 1, 0, 4948233208797743739, 'applied', 0, 1735689608000, 1735689608020, 'web-1', 3536, X'3a8bc98a88a062b9486d077c55e80e3000a8dd095010456f32ee8d520288a81b', '[{"key":"64fe99ae8d336de8efc7fdba540c630e33034e99f40e3f7cfe0a6e9fbff112f8","run":-5584984029051174989,"keep":86400000}]', '"mail 9"');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome, crashed, started_at, ended_at, host, pid, bound_arguments, arguments)
  VALUES (X'3e46abc90ce764f69e0972174d846a77f3aedf0f31ce3983f7fecb8566a1cb32', '00000000-0000-7000-8000-000000000009', 'order', 0, 2, 0, -6655081544145464366, 'not_applied', 0, 1735689609000, 1735689609020, 'web-1', 3536, X'32ebb1abcc1c601ceb9c4e3c4faba0caa5b85bb98c4f1e6612c40faa528a91c9', '["resolved","<not shown>"]');
INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, owner, outcome, crashed, started_at, host, pid, bound_arguments, arguments)
  VALUES (X'18e90ccd7fa734b9f57463bfd3d4d54eea395e066629cd01a6e7c668584c613b', '00000000-0000-7000-8000-000000000010', 'order', 0, 1, 0, 5538428294392336604, 9154456910285215345, 'unknown', 0, 1735689610000, 'web-2', 3536, X'32ebb1abcc1c601ceb9c4e3c4faba0caa5b85bb98c4f1e6612c40faa528a91c9', '["crashed","<not shown>"]');
INSERT INTO holdfire_owners (id, host, pid, lease_until, judges_from)
  VALUES (9154456910285215345, 'web-2', 3536, 1735689630000, 0);
INSERT INTO holdfire_resolutions (id, tool, attempts, outcome, resolved_at, resolved_by, host)
  VALUES ('00000000-0000-7000-8000-000000000009', 'order', 2, 'not_applied', 1735689660000, 'Holdfire.resolve', 'web-1');

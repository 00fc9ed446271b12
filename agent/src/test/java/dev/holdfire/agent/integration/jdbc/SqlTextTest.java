package dev.holdfire.agent.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.engine.model.SqlKind;
import org.junit.jupiter.api.Test;

class SqlTextTest {
  @Test
  void queries() {
    assertKind(
        SqlKind.QUERY,
        """
        SELECT 1;
        select c1_0.name,c1_0.total from counters c1_0 where c1_0.name in (?,?) fetch first ? rows only
        /* why; */ select count(*), lower("update") from t where a = 'it''s; delete' -- drop
        (select a from t) union (select b from u)
        with recent(id) as (select id from t) select replace(a, 'x', 'y') from recent
        select * from t where id = $1 for no key update
        select cast(a as varchar(10)), b #>> '{a}' from t for update
        """);
  }

  @Test
  void changesOfRows() {
    assertKind(
        SqlKind.ROWS,
        """
        insert into t (a) values (?) returning id
        UPDATE t set a = 1
        merge into t using u on (t.a = u.a) when matched then delete
        with gone as (delete from t returning *) select * from gone
        select id from final table (insert into t values (1))
        select nextval('ids')
        select next value for ids
        set local lock_timeout = '1s'
        """);
  }

  @Test
  void anythingElse() {
    assertKind(
        SqlKind.OTHER,
        """
        select * into copy from t
        select ship(?)
        select * from "Ship" (1)
        select shop.lower(a) from t
        select [ship](1)
        select 1; delete from t
        insert into t values (1); commit
        select 1 exec ship
        {call ship(?)}
        create table t (a int)
        explain analyze delete from t
        select 'a\\', ship(1), '
        select $$'$$, ship(1), $$'$$
        select 1 /*! , ship(1) */
        select 'unfinished
        """);
    assertThat(SqlText.kindOf("")).isEqualTo(SqlKind.OTHER);
  }

  private static void assertKind(SqlKind kind, String statements) {
    statements.lines().forEach(sql -> assertThat(SqlText.kindOf(sql)).as(sql).isEqualTo(kind));
  }
}

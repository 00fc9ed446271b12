package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.identity.Digest;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement's parameters. Nulls have types, so that PostgreSQL can keep one plan for it. */
final class Values {
  private final List<Object> values = new ArrayList<>();

  /** PostgreSQL's text cannot hold a NUL. */
  Values text(@Nullable String text) {
    return add(text == null ? new Null(Types.VARCHAR) : text.replace('\0', '\uFFFD'));
  }

  Values number(@Nullable Long number) {
    return add(number == null ? new Null(Types.BIGINT) : number);
  }

  Values number(long number) {
    return add(number);
  }

  Values flag(boolean flag) {
    return number(flag ? 1 : 0);
  }

  Values digest(@Nullable Digest digest) {
    return add(digest == null ? new Null(Types.BINARY) : digest.toBytes());
  }

  Values and(Values more) {
    values.addAll(more.values);
    return this;
  }

  void bindTo(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) instanceof Null absent) {
        statement.setNull(i + 1, absent.type);
      } else {
        statement.setObject(i + 1, values.get(i));
      }
    }
  }

  private Values add(Object value) {
    values.add(value);
    return this;
  }

  private record Null(int type) {}
}

package dev.holdfire.agent.cli.ledger;

import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.operator.Operator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the commands print. */
interface Report {
  /** Prints its rows as they come, so that any number of them fit. */
  interface Rows<T> {
    void add(T row);

    void end();
  }

  Rows<Records.Call> list();

  /** The call is null if only its resolutions are left. */
  void show(UUID id, Records.@Nullable Call call, List<Records.Resolution> resolutions);

  /** A change to one call, which comes first, and to those that were nested in it. */
  void changed(Operator.Change change, List<Operator.Result> results);

  /** A change to many calls. */
  Rows<Operator.Result> changes(Operator.Change change);
}

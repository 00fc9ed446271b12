package dev.holdfire.agent.cli.ledger;

import dev.holdfire.Outcome;
import dev.holdfire.agent.ledger.Records;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the commands print. */
interface Report {
  void list(List<Records.Call> calls);

  /** The call is null if only its resolutions are left. */
  void show(UUID id, Records.@Nullable Call call, List<Records.Resolution> resolutions);

  void resolved(UUID id, Outcome outcome);
}

package dev.holdfire.agent.ledger.memory;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import java.util.List;
import java.util.UUID;
import org.jetbrains.lincheck.datastructures.BooleanGen;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** In every interleaving that Lincheck explores, the ledger acts as if one thread used it. */
@Param(name = "call", gen = IntGen.class, conf = "0:2")
@Tag("slow")
public class MemoryLedgerLincheckTest {
  private static final Origin.Windows WINDOWS = new Origin.Windows(1, 1, 0);

  /** It has two stripes. Two of the calls each leave a receipt in the other's. */
  private final MemoryLedger ledger = new MemoryLedger(2_400_000, () -> 0);

  private final List<Digest> calls =
      List.of(new Digest(0, 0, 0, 0), new Digest(1, 1, 0, -1), new Digest(2, 2, 0, 0));
  private final List<Entry> claims = List.of(claimOf(0), claimOf(1), claimOf(2));

  @Test
  void isLinearizable() {
    new ModelCheckingOptions()
        .threads(2)
        .actorsPerThread(2)
        .actorsBefore(2)
        .actorsAfter(2)
        .iterations(50)
        .invocationsPerIteration(100)
        .check(getClass());
  }

  @Operation
  public boolean claim(@Param(name = "call") int call) {
    return ledger.replace(calls.get(call), null, claims.get(call));
  }

  @Operation
  public boolean release(@Param(name = "call") int call) {
    return ledger.replace(calls.get(call), claims.get(call), null);
  }

  @Operation
  public boolean end(
      @Param(name = "call") int call, @Param(gen = BooleanGen.class) boolean isApplied) {
    Ending ending = Ending.of(isApplied ? Outcome.APPLIED : Outcome.UNKNOWN, 0, Held.NOTHING);
    return ledger.end(calls.get(call), claims.get(call), ending, null);
  }

  @Operation
  public String get(@Param(name = "call") int call) {
    Entry entry = ledger.get(calls.get(call));
    return entry == null ? "none" : entry.running() ? "running" : entry.outcome().name();
  }

  @Operation
  public boolean isUnsettled(@Param(name = "call") int call) {
    return ledger.findUnsettled(claims.get(call).id()) != null;
  }

  private static Entry claimOf(int call) {
    Origin.Slot slot = new Origin.Slot(new Digest(3 + call, 0, 0, call - 1), 1, 1);
    List<Origin.Slot> slots = call < 2 ? List.of(slot) : List.of();
    Origin origin = new Origin(new UUID(0, call), "tool", null, null, WINDOWS, slots);
    return new Entry(origin, 1, true, false, null, call);
  }
}

package dev.holdfire.agent.engine.turn;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.journal.EarlierCalls;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.LostWrite;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The writes of one turn whose answers were lost. Models reword, so these halt other calls too. */
final class LostWrites {
  private final EarlierCalls ledger;
  private final Map<UUID, Loss> byInvocation = new BoundedMap<>();

  /** The response is the last one that could not have known of the loss. */
  private record Loss(LostWrite write, int response) {}

  LostWrites(EarlierCalls ledger) {
    this.ledger = ledger;
  }

  synchronized void add(Call lost, int response) {
    LostWrite write =
        new LostWrite(
            lost.attemptForLinks(),
            lost.conclusion().reason(),
            lost.isRecorded() ? lost.identity() : null,
            lost.admitted().ledgerKey());
    byInvocation.putIfAbsent(lost.id(), new Loss(write, response));
  }

  /** Those that the model knew of as it gave this response, and that nobody has settled since. */
  List<LostWrite> knownTo(int response) {
    List<LostWrite> unsettled = new ArrayList<>(0);
    for (LostWrite write : before(response)) {
      UUID id = write.attempt().id();
      if (write.ledgerKey() == null || ledger.isUnsettled(id, write.ledgerKey())) {
        unsettled.add(write);
      } else {
        remove(id);
      }
    }
    return unsettled;
  }

  private synchronized List<LostWrite> before(int response) {
    return byInvocation.values().stream()
        .filter(loss -> loss.response < response)
        .map(Loss::write)
        .toList();
  }

  private synchronized void remove(UUID settled) {
    byInvocation.remove(settled);
  }
}

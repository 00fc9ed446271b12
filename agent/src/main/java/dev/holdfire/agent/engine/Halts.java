package dev.holdfire.agent.engine;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.identity.Digest;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The writes of one turn whose answers were lost. Models reword, so these halt other calls too. */
final class Halts {
  private final Map<UUID, Halt> byInvocation = new Newest<>();

  /**
   * One lost write.
   *
   * @param call null if the ledger does not know it, so that nothing can settle it
   * @param response the last one that could not have known of the loss
   */
  record Halt(Attempt lost, @Nullable Digest call, int response) {}

  synchronized void add(Call lost, int response) {
    Digest call = lost.isRecorded() ? lost.identity().digest() : null;
    byInvocation.putIfAbsent(lost.id(), new Halt(lost.attemptForLinks(), call, response));
  }

  /**
   * The loss that forbids this call, in any turn around it. An identical call is the ledger's
   * affair.
   */
  static @Nullable Halt find(Engine engine, Call call) {
    Settings.OnDoubt reach = engine.settings.onDoubt();
    if (reach == Settings.OnDoubt.CALL || !call.tool.isDeclaredWrite()) {
      return null;
    }
    Halt found = null;
    for (ToolRequest request : ToolRequest.around(call)) {
      for (Halt halt : request.turn.halts.before(request.response)) {
        if (halt.call != null && !halt.call.equals(engine.ledger.findUnsettled(halt.lost.id()))) {
          request.turn.halts.remove(halt);
        } else if (halt.call != null
            && call.isRecorded()
            && halt.call.equals(call.identity().digest())) {
          return null;
        } else if (found == null
            && (reach == Settings.OnDoubt.TURN || halt.lost.tool().id().equals(call.tool.id()))) {
          found = halt;
        }
      }
    }
    return found;
  }

  private synchronized List<Halt> before(int response) {
    return byInvocation.values().stream().filter(halt -> halt.response < response).toList();
  }

  private synchronized void remove(Halt settled) {
    byInvocation.remove(settled.lost.id());
  }
}

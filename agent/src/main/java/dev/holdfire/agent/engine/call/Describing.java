package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Particulars;
import dev.holdfire.agent.ledger.ToolIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Gathers what a call's record tells an operator. */
final class Describing {
  /** Each of these names its own in turn, so a verdict reaches any depth. */
  private static final int MAX_ENCLOSING = 8;

  private final Journal journal;

  /** A ledger in memory meets neither a crash nor a deploy. */
  private final boolean isDurable;

  private final WeakIdentityMap<Tool, Long> fingerprints = new WeakIdentityMap<>();
  private final Queue<Tool> loaded = new ConcurrentLinkedQueue<>();

  Describing(Journal journal, boolean isDurable) {
    this.journal = journal;
    this.isDurable = isDurable;
  }

  /** It is called while a class is being defined, and so leaves the work for later. */
  void toolLoaded(Tool tool) {
    if (isDurable && tool.isWrite()) {
      loaded.add(tool);
    }
  }

  void declareLoadedTools() {
    for (Tool tool; (tool = loaded.poll()) != null; ) {
      journal.declare(tool.identity());
    }
  }

  /**
   * Allocates nothing for a call in memory about which there is nothing to say.
   *
   * @param doubt the entry in doubt that the call takes over, which stays its maker's
   */
  Particulars of(Call call, @Nullable Entry doubt) {
    String scope = Particulars.name(call.scope());
    String user = Particulars.name(call.caller().userName());
    if (user == null && doubt != null) {
      user = doubt.origin().particulars().user();
    }
    Asking asking = Frame.nearest(Asking.class, call.parent());
    String conversation = asking == null ? null : Particulars.name(asking.asker().conversationId());
    Telemetry.Span span = call.span();
    String traceId = span == null || call.firstSpan() != null ? null : span.traceId();
    String callerId = call.callerId();
    Map<String, String> shown = call.tool().shown(call.inputs().arguments());
    if (isDurable) {
      return new Particulars(
          scope,
          user,
          conversation,
          traceId,
          callerId,
          shown,
          enclosing(call),
          declare(call.tool()));
    }
    boolean isNobodys = scope == null && user == null && conversation == null && callerId == null;
    return isNobodys && traceId == null && shown.isEmpty()
        ? Particulars.NONE
        : new Particulars(scope, user, conversation, traceId, callerId, shown, List.of(), 0);
  }

  private long declare(Tool tool) {
    Long known = fingerprints.get(tool);
    if (known != null) {
      return known;
    }
    ToolIdentity identity = tool.identity();
    journal.declare(identity);
    fingerprints.put(tool, identity.fingerprint());
    return identity.fingerprint();
  }

  private static List<UUID> enclosing(Call call) {
    List<UUID> ids = new ArrayList<>(0);
    for (Call outer = call.outerCall();
        outer != null && ids.size() < MAX_ENCLOSING;
        outer = outer.outerCall()) {
      if (outer.isRecorded()) {
        ids.add(outer.id());
      }
    }
    return ids;
  }
}

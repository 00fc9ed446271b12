package dev.holdfire.agent.engine.turn;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.guard.Guard;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.journal.UnheardSuccesses;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.send.Clients;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Where a framework's integration begins turns, and calls the tools that it knows by name. */
public final class Agents {
  final Settings settings;
  final Clock clock;
  final Guard guard;
  final Journal journal;
  final Clients clients;
  final List<ScopeFrom> scopeSources;
  final UnheardSuccesses unheard;

  /** The latest invocations whose MCP requests were cancelled while they ran. */
  final Set<UUID> cancelled =
      Collections.synchronizedSet(Collections.newSetFromMap(new BoundedMap<>()));

  public Agents(Settings settings, Clock clock, Guard guard, Journal journal, Clients clients) {
    this.settings = settings;
    this.clock = clock;
    this.guard = guard;
    this.journal = journal;
    this.unheard = new UnheardSuccesses(journal, clock);
    this.clients = clients;
    this.scopeSources = settings.scopeSources();
  }

  /** Begins an agent's turn inside this thread's frames, in the conversation with this id. */
  public Turn turn(Object conversationId) {
    return new Turn(
        this, Frames.captureForCall(), conversationId, CallIdentity.asText(conversationId));
  }

  /** The same for a conversation that has no id, but is this very object. Null is none. */
  public Turn turnWithin(@Nullable Object conversation) {
    return new Turn(
        this,
        Frames.captureForCall(),
        conversation == null ? null : Digest.identityOf(conversation),
        null);
  }

  /** The turn of an MCP session, which belongs to no thread. */
  public Turn session(@Nullable String id) {
    return new Turn(this, null, id, id);
  }

  /**
   * The same for a session that passes through the gateway. A host begins a new one after a lost
   * answer, so all of them hold unclassified tools together.
   */
  public Turn relayedSession() {
    return new Turn(this, null, "mcp gateway", null);
  }

  /** For a call that this thread is about to make. */
  public NamedTool namedTool(NamedTool.Description described) {
    return new NamedTool(this, described);
  }
}

package dev.holdfire.agent.integration.framework.springai;

import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of a chat client. Its advisors may copy the question, and run several turns for it. */
public final class Exchange {
  private static final WeakIdentityMap<Object, Exchange> BY_PART = new WeakIdentityMap<>();
  private static final ThreadLocal<@Nullable Exchange> BLOCKING = new ThreadLocal<>();

  private final List<Turn> turns = new ArrayList<>(1);
  private volatile @Nullable Object conversation;
  private @Nullable Exchange outer;

  private Exchange() {}

  /** Begins one that is known by its chain of advisors, and by its question. */
  public static Exchange of(Object chain, Object question) {
    Exchange exchange = new Exchange();
    BY_PART.put(chain, exchange);
    BY_PART.put(question, exchange);
    return exchange;
  }

  /** A request reaches an advisor, with the conversation that those before it have named. */
  public static void advised(Object chain, Object question, @Nullable Object conversationId) {
    Exchange byChain = BY_PART.get(chain);
    Exchange exchange =
        byChain != null ? byChain : BY_PART.computeIfAbsent(question, Exchange::new);
    exchange.conversation = conversationId;
    BY_PART.put(chain, exchange);
    BY_PART.put(question, exchange);
  }

  /** Begins a turn for this question. The last advisor may have reworded that unseen. */
  public static Turn beginTurn(@Nullable Object question) {
    Exchange known = question == null ? null : BY_PART.get(question);
    Exchange exchange = known != null ? known : BLOCKING.get();
    Object conversationId = exchange == null ? null : exchange.conversation;
    if (exchange == null || conversationId == null) {
      return Installed.engine().agents().turnWithin(null);
    }
    Turn turn = Installed.engine().agents().turn(conversationId);
    synchronized (exchange) {
      exchange.turns.add(turn);
    }
    return turn;
  }

  /** Whether this thread is in a blocking call with this chain. */
  public static boolean isBlockingOn(Object chain) {
    Exchange current = BLOCKING.get();
    return current != null && current == BY_PART.get(chain);
  }

  public void beginBlocking() {
    outer = BLOCKING.get();
    BLOCKING.set(this);
  }

  public void endBlocking(boolean hasFailed) {
    BLOCKING.set(outer);
    outer = null;
    end(hasFailed);
  }

  /** It lets go of its turns, since a chat memory keeps the question. */
  public void end(boolean hasFailed) {
    List<Turn> ended;
    synchronized (this) {
      ended = List.copyOf(turns);
      turns.clear();
    }
    if (hasFailed) {
      ended.forEach(Turn::failed);
    }
  }
}

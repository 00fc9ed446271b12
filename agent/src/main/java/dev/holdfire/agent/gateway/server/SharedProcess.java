package dev.holdfire.agent.gateway.server;

import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Receiver;
import dev.holdfire.agent.gateway.wire.Server;
import dev.holdfire.agent.gateway.wire.Threads;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One process for the stateless requests of many hosts. Their ids and progress tokens may be the
 * same, so each request goes by a number of the gateway's. It starts a new process after an exit.
 */
public final class SharedProcess implements Server {
  /** For how long a cancelled request may still be answered. */
  private static final Duration LATE = Duration.ofMinutes(10);

  private static final List<String> ASKED_TOKEN = List.of("params", "_meta", "progressToken");
  private static final String SUBSCRIPTION = Message.PROTOCOL + "subscriptionId";

  private final Launcher launcher;
  private final AtomicLong numbers = new AtomicLong();
  private @Nullable Run current;

  private record Open(RawJson id, RawJson progressToken, Receiver receiver) {}

  public SharedProcess(Launcher launcher) {
    this.launcher = launcher;
  }

  @Override
  public Runnable send(Message message, Headers headers, Receiver receiver) {
    if (message.is(Message.CANCELLED)) {
      // Its id could be any host's. A host cancels by closing its stream.
      receiver.ended(null);
      return NO_STREAM;
    }
    try {
      return running().send(message, receiver);
    } catch (Launcher.NotStarted fault) {
      receiver.ended(Failure.of(Failure.Kind.NEVER_SENT, "the server does not start"));
      Log.warn("start", () -> "" + fault.getMessage());
      return NO_STREAM;
    }
  }

  @Override
  public boolean hasStreams() {
    return true;
  }

  private synchronized Run running() throws Launcher.NotStarted {
    if (current == null || current.hasEnded) {
      current = new Run(launcher.next());
      current.process.readInto(current);
    }
    return current;
  }

  /** The life of one process. */
  private final class Run implements Receiver {
    final ProcessServer process;
    volatile boolean hasEnded;
    private final Map<String, Open> open = new ConcurrentHashMap<>();

    Run(ProcessServer process) {
      this.process = process;
    }

    Runnable send(Message message, Receiver receiver) {
      if (!message.isRequest()) {
        return process.send(message, Headers.NONE, receiver);
      }
      RawJson number = RawJson.literal("" + numbers.incrementAndGet());
      RawJson token = message.meta().get("progressToken").detached();
      Message numbered = message.withId(number);
      open.put(Message.keyOf(number), new Open(message.id().detached(), token, receiver));
      process.send(
          token.isPresent() ? numbered.with(ASKED_TOKEN, number) : numbered,
          Headers.NONE,
          Receiver.ofEnd(failure -> end(Message.keyOf(number), failure)));
      return () -> cancel(number);
    }

    @Override
    public void message(Message message) {
      RawJson token = message.params().get("progressToken");
      RawJson subscription = message.meta().get(SUBSCRIPTION);
      if (message.isAnswer()) {
        Open request = open.remove(Message.keyOf(message.id()));
        if (request != null) {
          Message answer = message.withId(request.id);
          boolean endsSubscription = answer.result().get("_meta").get(SUBSCRIPTION).isPresent();
          request.receiver.message(
              endsSubscription
                  ? answer.with(List.of("result", "_meta", SUBSCRIPTION), request.id)
                  : answer);
          request.receiver.ended(null);
        }
      } else if (token.isPresent()) {
        passOn(message, token, List.of("params", "progressToken"), Open::progressToken);
      } else if (subscription.isPresent()) {
        passOn(message, subscription, List.of("params", "_meta", SUBSCRIPTION), Open::id);
      } else {
        // Nothing says whose it is, and it must not reach another host.
        List<Open> all = List.copyOf(open.values());
        if (all.size() == 1) {
          all.get(0).receiver.message(message);
        }
      }
    }

    @Override
    public void ended(@Nullable Failure failure) {
      hasEnded = true;
      open.keySet().forEach(key -> end(key, failure));
    }

    private void passOn(
        Message message, RawJson number, List<String> path, Function<Open, RawJson> own) {
      Open request = open.get(Message.keyOf(number));
      if (request != null) {
        request.receiver.message(message.with(path, own.apply(request)));
      }
    }

    private void cancel(RawJson number) {
      String key = Message.keyOf(number);
      if (open.containsKey(key)) {
        process.send(Message.cancellationOf(number), Headers.NONE, Receiver.NOBODY);
        Threads.after(LATE, () -> end(key, Failure.lost("it was cancelled")));
      }
    }

    private void end(String key, @Nullable Failure failure) {
      Open request = open.remove(key);
      if (request != null) {
        request.receiver.ended(failure);
      }
    }
  }
}

package dev.holdfire.agent.gateway.host;

import dev.holdfire.agent.gateway.relay.Guarding;
import dev.holdfire.agent.gateway.relay.Relay;
import dev.holdfire.agent.gateway.server.Launcher;
import dev.holdfire.agent.gateway.server.ProcessServer;
import dev.holdfire.agent.gateway.server.SharedProcess;
import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Head;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Receiver;
import dev.holdfire.agent.gateway.wire.Reply;
import dev.holdfire.agent.gateway.wire.Threads;
import dev.holdfire.agent.heap.Janitor;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves a command over HTTP. Each session has a process of its own, and stateless requests share
 * one.
 */
public final class ProcessSessions implements Sessions {
  private static final int MAX_SESSIONS = 100;
  private static final Duration KEPT_IDLE = Duration.ofMinutes(30);
  private static final int MAX_QUEUED = 100;

  private final Guarding guarding;
  private final Launcher launcher;
  private final Relay stateless;
  private final Map<String, Session> sessions = new ConcurrentHashMap<>();

  public ProcessSessions(Guarding guarding, Launcher launcher) {
    this.guarding = guarding;
    this.launcher = launcher;
    this.stateless = new Relay(guarding, new SharedProcess(launcher), Reply.NOBODY, false);
    Janitor.everySecond(this::endThoseUnused);
  }

  @Override
  public String path() {
    return "/mcp";
  }

  @Override
  public void post(Message message, Headers headers, HttpReply reply) {
    if (!message.isProtocol()
        || !(message.json().isArray() || message.isAnswer() || !message.method().isEmpty())) {
      reply.refuse(
          400,
          Message.error(message.id(), Message.INVALID_REQUEST, "The message is not JSON-RPC."));
    } else if (!message.isStateless()) {
      Session session =
          message.is(Message.INITIALIZE) ? begin(message, reply) : find(headers, reply);
      if (session != null && message.json().isArray()) {
        session.relay.eachFromHost(message.batch(), headers, reply);
      } else if (session != null) {
        session.relay.fromHost(message, headers, reply);
      }
    } else if (!reply.refuseMismatch(message, headers)) {
      reply.giveErrorsTheirStatus();
      stateless.fromHost(message, headers, reply);
    }
  }

  @Override
  public void other(String method, Headers headers, HttpReply reply) {
    if (headers.get(Headers.SESSION) == null
        || !(method.equals("GET") || method.equals("DELETE"))) {
      reply.addHeader("Allow", "POST");
      reply.refuse(405, "Use POST, or GET or DELETE with a session.");
      return;
    }
    Session session = find(headers, reply);
    if (session != null && method.equals("GET")) {
      session.listen(reply);
    } else if (session != null) {
      end(session);
      reply.head(Head.of(200, null));
      reply.end();
    }
  }

  @Override
  public List<Relay> relays() {
    return Stream.concat(
            Stream.of(stateless), sessions.values().stream().map(session -> session.relay))
        .toList();
  }

  private synchronized @Nullable Session begin(Message initialize, HttpReply reply) {
    if (sessions.size() >= MAX_SESSIONS) {
      sessions.values().stream()
          .filter(Session::isIdle)
          .min(Comparator.comparing(session -> session.lastUsed))
          .ifPresent(this::end);
    }
    String problem = "The gateway has " + MAX_SESSIONS + " busy sessions already.";
    try {
      if (sessions.size() < MAX_SESSIONS) {
        Session session = new Session(launcher.next());
        sessions.put(session.id, session);
        session.begin();
        reply.addHeader(Headers.SESSION, session.id);
        return session;
      }
    } catch (Launcher.NotStarted fault) {
      Log.warn("start", () -> "" + fault.getMessage());
      problem = "The server does not start.";
    }
    reply.refuse(503, Message.error(initialize.id(), Message.INTERNAL_ERROR, problem));
    return null;
  }

  /** Null if it has refused the request. */
  private @Nullable Session find(Headers headers, HttpReply reply) {
    String id = headers.get(Headers.SESSION);
    Session session = id == null ? null : sessions.get(id);
    if (session == null) {
      reply.refuse(id == null ? 400 : 404, "There is no such session. Begin one with initialize.");
    } else {
      session.lastUsed = Instant.now();
    }
    return session;
  }

  private void endThoseUnused() {
    Instant oldest = Instant.now().minus(KEPT_IDLE);
    sessions.values().stream()
        .filter(session -> session.lastUsed.isBefore(oldest) && session.isIdle())
        .forEach(this::end);
  }

  private void end(Session session) {
    if (sessions.remove(session.id, session)) {
      Threads.run(
          () -> {
            session.relay.windDown();
            session.process.stop();
          });
    }
  }

  /** One host and its process. What belongs to no request waits here for the host's GET. */
  private final class Session implements Reply {
    final String id = UUID.randomUUID().toString();
    final ProcessServer process;
    final Relay relay;
    volatile Instant lastUsed = Instant.now();
    private final Deque<Message> queued = new ArrayDeque<>();
    private volatile @Nullable HttpReply listening;

    Session(ProcessServer process) {
      this.process = process;
      this.relay = new Relay(guarding, process, this, true);
    }

    void begin() {
      process.readInto(
          new Receiver() {
            @Override
            public void message(Message message) {
              relay.message(message);
            }

            @Override
            public void ended(@Nullable Failure failure) {
              sessions.remove(id);
              relay.ended(failure);
              end();
            }
          });
    }

    boolean isIdle() {
      HttpReply stream = listening;
      return relay.isIdle() && !relay.hasOpenWrites() && (stream == null || !stream.isOpen());
    }

    synchronized void listen(HttpReply stream) {
      end();
      listening = stream;
      stream.head(Head.of(200, Headers.EVENTS));
      while (!queued.isEmpty()) {
        stream.send(queued.remove());
      }
    }

    @Override
    public synchronized boolean send(Message message) {
      HttpReply stream = listening;
      if (!message.isAnswer() && (stream == null || !stream.send(message))) {
        queued.add(message);
        if (queued.size() > MAX_QUEUED) {
          queued.remove();
        }
      }
      return !message.isAnswer();
    }

    @Override
    public void end() {
      HttpReply stream = listening;
      if (stream != null) {
        stream.end();
      }
    }
  }
}

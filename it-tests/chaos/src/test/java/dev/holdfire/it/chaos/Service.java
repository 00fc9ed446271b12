package dev.holdfire.it.chaos;

import dev.holdfire.it.harness.Received;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import dev.holdfire.it.harness.SmtpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The far side, whose log is the truth. A POST to {@code /<call>} writes one effect for each word
 * of its body, and a GET says whether that call has written. A mail's recipient names its effect.
 */
final class Service implements AutoCloseable {
  static final Duration CLIENT_TIMEOUT = Duration.ofSeconds(1);
  static final int REJECTED = 422;
  static final int THROTTLED = 429;
  static final int ABSENT = 404;

  private static final Pattern RECIPIENT = Pattern.compile("([0-9.]+mail)@");

  private final long seed;
  private final ScriptedServer server = new ScriptedServer();
  private final SmtpServer mail = new SmtpServer(this::answerMail);

  /** It is bound and does not listen, so that nobody else can get its port. */
  private final Socket closed = new Socket();

  private final Stores stores = new Stores();
  private final Map<String, Integer> effects = new HashMap<>();
  private final Map<String, List<Fault>> requests = new HashMap<>();
  private final Map<String, Instant> deniedAt = new HashMap<>();
  private final Set<String> keys = new HashSet<>();

  Service(long seed) throws IOException, SQLException {
    this.seed = seed;
    closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.always(this::answer);
  }

  Addresses addresses() {
    return new Addresses(
        server.port(),
        mail.port(),
        closed.getLocalPort(),
        stores.databaseUrl(),
        stores.exports,
        stores.peers);
  }

  /** Adds the rows and lines to the log, once the workers have ended. */
  synchronized void readStores() throws IOException, SQLException {
    stores.effects().forEach(this::add);
  }

  synchronized boolean has(String effect) {
    return effects.containsKey(effect);
  }

  /** An effect is named once for each time too many. */
  synchronized List<String> duplicates() {
    List<String> duplicates = new ArrayList<>();
    effects.forEach((effect, times) -> duplicates.addAll(Collections.nCopies(times - 1, effect)));
    return duplicates;
  }

  /** What was done to each sending of a logical call's request, or of its mail. */
  synchronized List<Fault> faults(String step) {
    return List.copyOf(faultsSoFar(step));
  }

  @Override
  public void close() throws IOException, SQLException {
    server.close();
    mail.close();
    closed.close();
    stores.close();
  }

  private synchronized Reply answer(Received request) {
    String call = request.target().substring(1);
    if (request.method().equals("POST")) {
      return write(call, request);
    } else if (has(call)) {
      return Reply.OK;
    }
    deniedAt.put(call, Instant.now());
    return Reply.status(ABSENT);
  }

  private Reply write(String call, Received request) {
    List<String> records = List.of(request.body().split(" ", -1));
    List<Fault> earlier = faultsSoFar(call);
    Fault fault =
        wasOvertakenByProbe(call, request)
            ? Fault.LOSE_REQUEST
            : Fault.of(seed, call, earlier.size() + 1, records.size() > 1);
    earlier.add(fault);
    int written =
        switch (fault) {
          case LOSE_REQUEST, REJECT, THROTTLE, REFUSE_CONNECTION -> 0;
          case HALF_APPLY -> records.size() / 2;
          case LOSE_ANSWER, STALL, FAIL_AFTER_WRITE, NONE -> records.size();
        };
    String key = request.header("Idempotency-Key");
    if (written > 0 && (key == null || keys.add(key))) {
      records.subList(0, written).forEach(this::add);
    }
    return switch (fault) {
      case LOSE_REQUEST, LOSE_ANSWER -> Reply.DROP;
      case STALL -> stall();
      case FAIL_AFTER_WRITE -> Reply.status(500);
      case REJECT -> Reply.status(REJECTED);
      case THROTTLE -> Reply.status(THROTTLED);
      case HALF_APPLY, NONE -> Reply.OK.body(Integer.toString(written));
      case REFUSE_CONNECTION -> throw new AssertionError("No request arrives after that");
    };
  }

  /** A mail that is lost on its way is turned away, as its sender has not reached its end. */
  private synchronized String answerMail(SmtpServer.Step step, String text) {
    Matcher recipient = RECIPIENT.matcher(text);
    if (!recipient.find()) {
      return null;
    }
    String effect = recipient.group(1);
    List<Fault> faults = faultsSoFar(effect);
    if (step == SmtpServer.Step.RCPT) {
      Fault fault = Fault.of(seed, effect, faults.size() + 1, false);
      boolean isTurnedAway = fault == Fault.THROTTLE || fault == Fault.LOSE_REQUEST;
      faults.add(isTurnedAway ? Fault.THROTTLE : fault);
      return isTurnedAway ? "421 Closing" : null;
    }
    Fault fault = faults.get(faults.size() - 1);
    if (fault == Fault.REJECT) {
      return "451 Not now";
    }
    add(effect);
    return fault.leavesDoubt() ? SmtpServer.HANG_UP : null;
  }

  /** A refused connection leaves no mark here, but the seed tells that there was one. */
  private List<Fault> faultsSoFar(String step) {
    List<Fault> faults = requests.computeIfAbsent(step, unused -> new ArrayList<>());
    if (faults.isEmpty() && Fault.refusesFirstConnection(seed, step)) {
      faults.add(Fault.REFUSE_CONNECTION);
    }
    return faults;
  }

  private void add(String effect) {
    effects.merge(effect, 1, Integer::sum);
  }

  /** Stands in for the settle delay, which would make the result depend on the machine's load. */
  private boolean wasOvertakenByProbe(String call, Received request) {
    return Instant.parse(request.header("Sent")).isBefore(deniedAt.getOrDefault(call, Instant.MIN));
  }

  private static Reply stall() {
    CountDownLatch over = new CountDownLatch(1);
    CompletableFuture.delayedExecutor(
            2 * CLIENT_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(over::countDown);
    return Reply.after(over, Reply.DROP);
  }
}

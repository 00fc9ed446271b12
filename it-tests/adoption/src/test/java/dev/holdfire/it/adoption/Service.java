package dev.holdfire.it.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.Holdfire;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.retry.support.RetryTemplate;

/** Answers each line of input with what its tools do now. All its objects are made at the start. */
final class Service extends RuleCase {
  private final Sender heir = new Heir();
  private final Sender early = RuleCase::send;
  private final Sender client =
      (Sender)
          Proxy.newProxyInstance(
              Service.class.getClassLoader(),
              new Class<?>[] {Sender.class},
              (proxy, method, arguments) -> send(arguments[0]));
  private final Ruled ruled = new Ruled();
  private final RetryTemplate retry = RetryTemplate.builder().maxAttempts(2).noBackoff().build();
  private final ExecutorService pool = Executors.newSingleThreadExecutor();

  public static void main(String[] arguments) throws Exception {
    Service service = new Service();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    while (in.readLine() != null) {
      String report = service.report();
      Fork.awaitLog();
      System.out.println(report);
    }
    service.pool.shutdown();
  }

  private String report() throws Exception {
    Sender lambda = RuleCase::send;
    return String.join(
        " ",
        List.of(
            "active=" + Holdfire.isActive(),
            "annotated=" + runs(this::annotated),
            "locked=" + runs(this::locked),
            "inherited=" + runs(heir::send),
            "proxy=" + runs(client::send),
            "lambda=" + runs(lambda::send),
            "early=" + runs(early::send),
            "retried=" + runs(text -> retry.execute(context -> unmatched(text))),
            "pool=" + poolSeesTheCall(),
            "ruled=" + runs(ruled::write)));
  }

  @Mutating
  void annotated(String text) {
    send(text);
  }

  @Mutating
  synchronized void locked(String text) {
    send(text);
  }

  /** Only a stopped retry lowers its count. */
  @Mutating(matchArguments = false)
  String unmatched(String text) {
    return send(text);
  }

  @Mutating
  boolean poolSeesTheCall() throws Exception {
    Callable<String> id = () -> Invocation.current().id();
    // A worker that was waiting during the attach takes one more task in its old code.
    pool.submit(id).get();
    return pool.submit(id).get().equals(id.call());
  }

  interface Sender {
    @Mutating
    void send(String text);
  }

  static class Ancestor {
    public void send(String text) {
      RuleCase.send(text);
    }
  }

  static final class Heir extends Ancestor implements Sender {}

  static final class Ruled {
    void write(String text) {
      send(text);
    }
  }
}

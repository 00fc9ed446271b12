package dev.holdfire.it.telemetry;

import static java.util.concurrent.CompletableFuture.supplyAsync;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.ReadOnly;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.retry.support.RetryTemplate;

/** An application with one tool for each thing that telemetry has to show. */
final class Stories {
  /** In every argument, result and error text. */
  static final String SECRET = "s3cret";

  private final Map<String, Integer> runs = new ConcurrentHashMap<>();
  private final RetryTemplate spring = RetryTemplate.builder().maxAttempts(3).noBackoff().build();
  private final Retry resilience4j =
      Retry.of(
          "stories",
          RetryConfig.custom().maxAttempts(3).waitDuration(Duration.ofMillis(1)).build());

  /** Prints how often the bodies of three tools ran. */
  public static void main(String[] arguments) {
    Stories stories = new Stories();
    stories.tell();
    System.out.printf(
        "createTicket=%d charge=%d viaSpring=%d",
        stories.runs.get("createTicket"),
        stories.runs.get("charge"),
        stories.runs.get("viaSpring"));
  }

  private void tell() {
    repeat(3, () -> createTicket(SECRET + " title"));
    repeat(3, () -> lookUp(SECRET + " query"));
    repeat(2, () -> charge(SECRET + " key", 5));
    repeat(2, () -> sendEmail(SECRET + " address"));
    repeat(2, () -> pay(SECRET));
    repeat(1, () -> reserve(SECRET));
    repeat(1, () -> onboard(SECRET));
    repeat(1, () -> oddlyNamed(SECRET));
    repeat(1, () -> spring.execute(context -> viaSpring(SECRET)));
    repeat(1, () -> resilience4j.executeSupplier(() -> viaResilience4j(SECRET)));
    repeat(1, () -> resilience4j.executeSupplier(() -> succeedInRetry(SECRET)));
    repeat(1, () -> spring.execute(context -> run("no tool", 3)));

    CompletableFuture<String> answer = new CompletableFuture<>();
    var unused = upload(answer);
    answer.completeExceptionally(new TimeoutException(SECRET));

    for (boolean cglib : List.of(false, true)) {
      ProxyFactory proxies = new ProxyFactory(new Bank());
      proxies.setProxyTargetClass(cglib);
      ((Refunds) proxies.getProxy()).refund(SECRET + cglib);
    }
  }

  @Mutating(name = "create_ticket")
  String createTicket(String title) {
    return run("createTicket", 3);
  }

  @ReadOnly
  String lookUp(String query) {
    return run("lookUp", 2);
  }

  @Mutating
  String charge(@IdempotencyKey String key, int amount) {
    return run("charge", 0);
  }

  @Mutating
  String sendEmail(String address) {
    return run("sendEmail", 0);
  }

  @Mutating(idempotent = true)
  String pay(String invoice) {
    return run("pay", 1);
  }

  @Mutating(notAppliedOn = UncheckedIOException.class)
  String reserve(String seat) {
    return run("reserve", 1);
  }

  @Mutating
  String onboard(String user) {
    createAccount(user);
    supplyAsync(() -> checkQuota(user)).join();
    throw new NotAppliedException(SECRET);
  }

  @Mutating
  void createAccount(String user) {}

  @ReadOnly
  String checkQuota(String user) {
    return run("checkQuota", 0);
  }

  @Mutating(name = "odd\nforged line\r\033[31m")
  String oddlyNamed(String text) {
    return run("oddlyNamed", 1);
  }

  @Mutating
  String viaSpring(String text) {
    return run("viaSpring", 3);
  }

  @Mutating
  String viaResilience4j(String text) {
    return run("viaResilience4j", 3);
  }

  @Mutating
  String succeedInRetry(String text) {
    return run("succeedInRetry", 0);
  }

  @Mutating
  CompletableFuture<String> upload(CompletableFuture<String> answer) {
    return answer;
  }

  public interface Refunds {
    @Mutating
    String refund(String order);
  }

  public static class Bank implements Refunds {
    @Override
    public String refund(String order) {
      return "refunded";
    }
  }

  private String run(String tool, int failures) {
    if (runs.merge(tool, 1, Integer::sum) <= failures) {
      throw new UncheckedIOException(
          SECRET + " error", new SocketTimeoutException(SECRET + " cause"));
    }
    return SECRET + " result";
  }

  private static void repeat(int times, Runnable call) {
    for (int attempt = 0; attempt < times; attempt++) {
      try {
        call.run();
      } catch (RuntimeException expected) {
        // The spans and the log tell what happened.
      }
    }
  }
}

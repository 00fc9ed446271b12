package dev.holdfire.it.sdks;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.stripe.StripeClient;
import com.stripe.exception.ApiException;
import com.stripe.exception.StripeException;
import com.stripe.net.RequestOptions;
import com.stripe.param.RefundCreateParams;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.List;

/** Stripe makes one refund for each distinct key, so these tests count keys. */
class StripeIT extends SdkCase {
  private static final Reply FAILED =
      Reply.status(500).body("{\"error\":{\"type\":\"api_error\"}}");

  private ScriptedServer server;
  private StripeClient stripe;

  @ForkedTest(bothWays = true)
  void aRetryLibraryInTheBodyGetsNoSecondKey() {
    start(0);
    Retry retry = Retry.of("inside", RetryConfig.custom().waitDuration(Duration.ZERO).build());

    Throwable error = errorOfWrite(() -> retry.executeCallable(() -> refund(null)));

    assertThat(keys()).hasSize(guarded() ? 1 : 2);
    assertThat(error instanceof ApiException).isEqualTo(guarded());
  }

  @ForkedTest(bothWays = true)
  void aLoopByHandGetsNoSecondKey() {
    start(0);

    errorOfWrite(() -> catchThrowable(() -> refund(null)) + " " + refund(null));

    assertThat(keys()).hasSize(guarded() ? 1 : 2);
  }

  @ForkedTest
  void itsOwnRetriesGoOnUnderOneKey() throws Exception {
    start(1);
    write(unique(), () -> refund(null));
    server.next(FAILED);
    idempotent(unique(), () -> refund(null));

    assertThat(server.count()).isEqualTo(4);
    assertThat(keys()).hasSize(2);
  }

  @ForkedTest(bothWays = true)
  void anIdempotentWriteHasOneKeyOnEveryAttempt() throws Exception {
    start(0);
    String charge = unique();

    assertThat(catchThrowable(() -> idempotent(charge, () -> refund(null))))
        .isInstanceOf(ApiException.class);
    idempotent(charge, () -> refund(null));

    assertThat(server.count()).isEqualTo(2);
    assertThat(keys()).hasSize(guarded() ? 1 : 2);
  }

  @ForkedTest
  void deliberateRefundsAndTheApplicationsKeyAreLeftAlone() throws Exception {
    start(0);
    errorOfWrite(() -> refund("own"));

    idempotent(unique(), () -> refund(null) + refund(null) + refund("own"));

    assertThat(keys()).hasSize(3).contains("own");
  }

  private void start(int retries) {
    server = closing(new ScriptedServer());
    server.next(FAILED);
    server.always(answer());
    String url = server.url("");
    stripe =
        StripeClient.builder()
            .setApiKey("none")
            .setApiBase(url)
            .setFilesBase(url)
            .setConnectBase(url)
            .setMeterEventsBase(url)
            .setMaxNetworkRetries(retries)
            .build();
  }

  private static Reply answer() {
    return Reply.OK.body("{\"id\":\"re_1\",\"object\":\"refund\"}");
  }

  private String refund(String key) throws StripeException {
    RefundCreateParams refund = RefundCreateParams.builder().setCharge("ch_1").build();
    return stripe
        .v1()
        .refunds()
        .create(refund, RequestOptions.builder().setIdempotencyKey(key).build())
        .getId();
  }

  private List<String> keys() {
    return server.requests().stream()
        .map(request -> request.header("Idempotency-Key"))
        .distinct()
        .toList();
  }
}

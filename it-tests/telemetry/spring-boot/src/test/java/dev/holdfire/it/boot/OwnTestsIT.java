package dev.holdfire.it.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.holdfire.Holdfire;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.web.client.RestClient;

/** A user's ordinary tests of their service, run under the agent as the manual says. */
@Tag("slow")
class OwnTestsIT {
  private static boolean resets;
  private static ScriptedServer bank;

  @Test
  void testsThatUseTheSameOrderPassOnlyIfEachBeginsWithAReset() throws Exception {
    Jvm.Result result = Jvm.on(Jdk.current()).withAgent().run(OwnTestsIT.class).succeeded();

    assertThat(result.out().lines())
        .contains("resets=true passed=3 failed=0", "resets=false passed=0 failed=3");
  }

  public static void main(String[] arguments) throws Exception {
    bank = new ScriptedServer();
    System.setProperty("bank", bank.url("/charges"));
    for (boolean withResets : new boolean[] {true, false}) {
      resets = withResets;
      SummaryGeneratingListener summary = new SummaryGeneratingListener();
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request().selectors(selectClass(Users.class)).build(),
              summary);
      summary.getSummary().getFailures().forEach(one -> System.out.println(one.getException()));
      System.out.printf(
          "resets=%s passed=%d failed=%d%n",
          resets,
          summary.getSummary().getTestsSucceededCount(),
          summary.getSummary().getTestsFailedCount());
    }
    System.exit(0);
  }

  @SpringBootTest(
      classes = Checkout.class,
      webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
      properties = {Checkout.ADDRESS, Checkout.NO_EXPORT})
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Users {
    @Value("http://127.0.0.1:${local.server.port}/acme/orders/17")
    String url;

    @BeforeEach
    void forgetEarlierCalls() {
      if (resets) {
        Holdfire.resetForTests();
      }
    }

    @Test
    void aFailureAtTheBankIsReported() {
      assertThat(checkOut(500)).isEqualTo("failed");
    }

    @Test
    void anOrderIsCharged() {
      assertThat(checkOut(200)).isEqualTo("charged");
    }

    @Test
    void theRepeatOfAFailedChargeIsHeld() {
      assertThat(checkOut(500)).isEqualTo("failed");
      assertThat(checkOut(200)).isEqualTo("held");
    }

    private String checkOut(int bankAnswers) {
      bank.always(request -> Reply.status(bankAnswers));
      return RestClient.create().post().uri(url).retrieve().body(String.class);
    }
  }
}

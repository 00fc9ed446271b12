package dev.holdfire.it.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.util.Map;
import org.apache.logging.log4j.ThreadContext;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class MdcIT {
  private static final String FROM_MDC = "scope-from=mdc:tenant";

  @ForkedTest(settings = FROM_MDC)
  void slf4jNamesTheTenant() throws Exception {
    new TenantCases(tenant -> MDC.put("tenant", tenant)).all();
  }

  @ForkedTest(settings = FROM_MDC)
  void soDoesAWholeContextMap() throws Exception {
    new TenantCases(
            tenant -> MDC.setContextMap(tenant == null ? Map.of() : Map.of("tenant", tenant)))
        .all();
  }

  @Test
  void soDoesLog4jOnItsOwn() throws Exception {
    Jvm.on(Jdk.current())
        .withAgent(FROM_MDC)
        .options("-Dlog4j.provider=org.apache.logging.log4j.core.impl.Log4jProvider")
        .run(OnLog4j.class)
        .succeeded();
  }

  @ForkedTest(settings = FROM_MDC)
  void aCallWithoutTheValueIsWarnedOfOnce() {
    MDC.put("tenant", "acme");
    archive(Fork.unique());
    assertThat(Fork.log()).doesNotContain("scope-from");

    MDC.put("tenant", " ");
    archive(Fork.unique());
    MDC.clear();
    archive(Fork.unique());
    assertThat(Fork.log()).containsOnlyOnce("A call to archive has no MDC value for tenant");
  }

  @ForkedTest
  void withoutTheSettingThereIsOneScope() {
    TenantCases tenants = new TenantCases(tenant -> MDC.put("tenant", tenant));

    assertThat(tenants.chargeAs("acme")).isEqualTo(tenants.chargeAs("globex"));
    assertThat(Fork.log()).doesNotContain("scope-from");
  }

  @Mutating
  private static void archive(String unused) {}

  static final class OnLog4j {
    public static void main(String[] arguments) throws Exception {
      ThreadContext.put("tenant", "acme");
      assertThat(MDC.get("tenant")).as("Log4j is not bridged to SLF4J").isNull();
      new TenantCases(tenant -> ThreadContext.put("tenant", tenant)).all();
    }
  }
}

package dev.holdfire.it.services;

import static dev.holdfire.it.services.Tools.isHeldAfterFailing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import software.amazon.awssdk.regions.util.HttpResourcesUtils;
import software.amazon.awssdk.services.cloudfront.CloudFrontClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.route53.Route53Client;
import software.amazon.awssdk.services.ssooidc.SsoOidcClient;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** Credentials, and services that only the tests of the newest SDK have. */
class AwsOtherServicesIT implements AutoCloseable {
  private final AwsPeer aws = new AwsPeer();

  @Override
  public void close() throws Exception {
    aws.close();
  }

  @ForkedTest
  void requestsForCredentialsKeepTheirRetries() {
    var sso = aws.client(SsoOidcClient.builder());
    var role =
        StsAssumeRoleCredentialsProvider.builder()
            .stsClient(aws.client(StsClient.builder()))
            .refreshRequest(r -> r.roleArn("role").roleSessionName("session"))
            .build();
    for (Callable<?> harmless :
        List.<Callable<?>>of(
            () -> sso.createToken(r -> r.clientId("id")), role::resolveCredentials)) {
      aws.server.always(Reply.status(500));
      assertThat(isHeldAfterFailing(harmless)).isFalse();
      assertThat(aws.takeCount()).isEqualTo(3);
    }
  }

  @ForkedTest
  void aCallerReferenceIsAToken() {
    var dns = aws.client(Route53Client.builder());
    var cdn = aws.client(CloudFrontClient.builder());
    for (Callable<?> write :
        List.<Callable<?>>of(
            () -> dns.createHostedZone(r -> r.callerReference("a")),
            () ->
                cdn.createInvalidation(
                    r -> r.distributionId("d").invalidationBatch(b -> b.callerReference("a"))))) {
      aws.server.always(Reply.status(500));
      assertThat(isHeldAfterFailing(write)).isTrue();
      assertThat(aws.takeCount()).isEqualTo(3);
    }
  }

  @ForkedTest
  void aBatchOfWhichNothingWasProcessedIsTurnedAway() {
    System.setProperty("aws.cborEnabled", "false");
    var streams = aws.client(KinesisClient.builder());
    var entry = PutRecordsRequestEntry.builder().partitionKey("p").build();
    String throttled = "{\"ErrorCode\":\"ProvisionedThroughputExceededException\"}";
    for (String first : List.of(throttled, "{}")) {
      aws.server.always(Reply.OK.body("{\"Records\":[%s,%s]}".formatted(first, throttled)));
      Callable<?> write =
          () -> {
            throw new IllegalStateException("" + streams.putRecords(r -> r.records(entry, entry)));
          };
      assertThat(isHeldAfterFailing(write)).isEqualTo(first.equals("{}"));
    }
  }

  /** The instance profile's provider is off in tests, so its helper is pointed at our server. */
  @ForkedTest
  void theTokenOfAMetadataServiceIsHarmless() {
    URI token = URI.create(aws.server.url("/latest/api/token"));
    aws.server.always(Reply.status(500));

    assertThat(
            isHeldAfterFailing(
                () -> HttpResourcesUtils.instance().readResource(() -> token, "PUT")))
        .isFalse();
    assertThat(aws.takeCount()).isEqualTo(1);
  }
}

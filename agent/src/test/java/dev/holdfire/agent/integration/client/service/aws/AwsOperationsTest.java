package dev.holdfire.agent.integration.client.service.aws;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwsOperationsTest {
  @ParameterizedTest
  @CsvSource({
    "verifiedpermissions, IsAuthorized, true, false",
    "verifiedpermissions, BatchIsAuthorizedWithToken, true, false",
    "costexplorer, GetCostAndUsage, true, false",
    "ssooidc, CreateToken, true, false",
    "licensemanager, CreateToken, false, false",
    "licensemanager, CheckoutLicense, false, false",
    "cognitoidentityprovider, GetUserAttributeVerificationCode, false, false",
    "sqs, ReceiveMessage, false, true",
    "sqs, DeleteMessageBatch, false, true",
    "sqs, CreateQueue, false, true",
    "mediaconvert, CreateQueue, false, false",
    "s3, CreateMultipartUpload, false, false"
  })
  void anOperationIsHarmlessOrSafeToRepeatOrNeither(
      String service, String operation, boolean isHarmless, boolean isSafeToRepeat) {
    assertThat(AwsOperations.isHarmless(service, operation)).isEqualTo(isHarmless);
    assertThat(AwsOperations.isSafeToRepeat(service, operation)).isEqualTo(isSafeToRepeat);
  }
}

package aws

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"stateaudit/backends/awsapi"
	"stateaudit/backends/cloud"
	"stateaudit/backends/value"
)

const (
	bucketEncryption = "aws_s3_bucket_server_side_encryption_configuration"
	bucketLifecycle  = "aws_s3_bucket_lifecycle_configuration"
)

func bucketSetting(name, compared string) row {
	return row{name: name, key: "-", unique: true, compared: compared, claims: func(state value.Value) []cloud.Claim {
		bucket := spell("{bucket}", state)
		if strings.HasSuffix(bucket, "--x-s3") { // a directory bucket, which is not listed
			return nil
		}
		return []cloud.Claim{{Key: key(name, bucket), Parent: key("aws_s3_bucket", bucket)}}
	}}
}

var s3Listings = []*listing{{
	service: "s3", global: true, read: buckets,
	actions: "ListAllMyBuckets GetBucketLocation GetBucketTagging GetBucketPolicy GetBucketAcl GetBucketVersioning GetEncryptionConfiguration " +
		"GetBucketPublicAccessBlock GetBucketOwnershipControls GetBucketLogging GetLifecycleConfiguration GetBucketCORS GetBucketWebsite",
	rows: []row{
		{name: "aws_s3_bucket", key: "{id}", unique: true, compared: "tags", claims: inlineBucketSettings},
		bucketSetting("aws_s3_bucket_policy", "policy"),
		bucketSetting("aws_s3_bucket_acl", "access_control_policy"),
		bucketSetting("aws_s3_bucket_versioning", "versioning_configuration"),
		bucketSetting(bucketEncryption, "rule"),
		bucketSetting("aws_s3_bucket_public_access_block", "block_public_acls block_public_policy ignore_public_acls restrict_public_buckets"),
		bucketSetting("aws_s3_bucket_ownership_controls", "rule"),
		bucketSetting("aws_s3_bucket_logging", "target_bucket target_prefix"),
		bucketSetting(bucketLifecycle, "rule"),
		bucketSetting("aws_s3_bucket_cors_configuration", "cors_rule"),
		bucketSetting("aws_s3_bucket_website_configuration", ""),
	},
}}

// inlineBucketSettings are the bucket's own attributes for what the provider now keeps in resources of their own.
func inlineBucketSettings(state value.Value) (claims []cloud.Claim) {
	bucket := key("aws_s3_bucket", spell("{id}", state))
	hold := func(typeName, attribute string, set bool, says attrs) {
		if set {
			claims = append(claims, cloud.Claim{Key: key(typeName, bucket.Name), Role: cloud.Inline, Parent: bucket, Attribute: attribute, Mirror: true, Attributes: convert(says)})
		}
	}
	has := func(attribute string) bool { return !state.Get(attribute).Empty() }
	hold("aws_s3_bucket_policy", "policy", has("policy"), attrs{"policy": state.Get("policy")})
	hold("aws_s3_bucket_acl", "acl", has("acl") && state.Get("acl").Str() != "private", nil)
	hold("aws_s3_bucket_acl", "grant", len(state.Get("grant").Items) > 1, nil)
	hold("aws_s3_bucket_versioning", "versioning", state.Get("versioning").Index(0).Get("enabled").True(),
		attrs{"versioning_configuration": block(attrs{"status": "Enabled"})})
	hold(bucketEncryption, "server_side_encryption_configuration", has("server_side_encryption_configuration"),
		attrs{"rule": state.Get("server_side_encryption_configuration").Index(0).Get("rule")})
	hold("aws_s3_bucket_logging", "logging", has("logging"), attrs{"target_bucket": state.Get("logging").Index(0).Get("target_bucket")})
	hold(bucketLifecycle, "lifecycle_rule", has("lifecycle_rule"), nil)
	hold("aws_s3_bucket_cors_configuration", "cors_rule", has("cors_rule"), attrs{"cors_rule": state.Get("cors_rule")})
	hold("aws_s3_bucket_website_configuration", "website", has("website"), nil)
	return seldom(claims)
}

func s3Client(s *scan, region string) *s3.Client {
	return s3.NewFromConfig(s.config, func(o *s3.Options) {
		o.Region, o.UsePathStyle = cmp.Or(region, o.Region), o.BaseEndpoint != nil
	})
}

func buckets(s *scan) {
	client := s3Client(s, "")
	// Only a paged request gives each bucket's region, or works at all in an account that may hold over 10,000.
	all := items(s, client.ListBuckets, &s3.ListBucketsInput{MaxBuckets: new(int32(1000))}, func(page *s3.ListBucketsOutput) []types.Bucket { return page.Buckets })
	each(all, func(b types.Bucket) {
		o := s.add("aws_s3_bucket", val(b.Name), nil)
		o.Created = val(b.CreationDate)
		region := val(b.BucketRegion)
		if region == "" {
			location, _ := get(o.details, client.GetBucketLocation, &s3.GetBucketLocationInput{Bucket: b.Name})
			region = cmp.Or(map[types.BucketLocationConstraint]string{"": "us-east-1", "EU": "eu-west-1"}[location.LocationConstraint], string(location.LocationConstraint))
		}
		regional := s3Client(s, region)
		if bucketAccess(o, regional); o.managed() {
			bucketProtection(o, regional)
			bucketFeatures(o, regional)
		}
	})
	askAfterBuckets(s, client, all)
}

// askAfterBuckets settles the fate of a bucket whose state does not name its
// account, as a bucket's ARN does not: S3 tells anyone whether a name is in use.
func askAfterBuckets(s *scan, client *s3.Client, listed []types.Bucket) {
	settled := map[string]bool{}
	for _, b := range listed {
		settled[val(b.Name)] = true
	}
	for _, claimed := range s.claimed().buckets {
		if settled[claimed.Name] || !bucketName.MatchString(claimed.Name) {
			continue
		}
		settled[claimed.Name] = true
		if _, err := client.GetBucketLocation(s.ctx, &s3.GetBucketLocationInput{Bucket: &claimed.Name}); awsapi.Code(err) == "NoSuchBucket" {
			s.mu.Lock()
			s.inventory.Absent = append(s.inventory.Absent, claimed)
			s.mu.Unlock()
		}
	}
}

// bucketName keeps a state from naming an access point, or anything else that the SDK would route elsewhere.
var bucketName = regexp.MustCompile(`^[a-z0-9]([a-z0-9.]|-[a-z0-9.]){2,62}$`)

const bucketDefault = "a bucket's default setting"

// logDelivery is AWS's own account, which CloudFront adds to the ACL of the bucket that it logs to.
const logDelivery = "c4c1ede66af53448b93c283ce9448c4ba468c9432aa01d700d3878632f77d2d0"

// bucketAccess reads what tells of any bucket whose it is and who can reach it.
func bucketAccess(o *object, client *s3.Client) {
	name := &o.Name
	if reply, ok := get(o.details, client.GetBucketTagging, &s3.GetBucketTaggingInput{Bucket: name}); ok {
		o.set(attrs{"tags": reply.TagSet})
	}
	if reply, _ := get(o.details, client.GetBucketPolicy, &s3.GetBucketPolicyInput{Bucket: name}); reply.Policy != nil {
		o.child("aws_s3_bucket_policy", o.Name, attrs{"policy": reply.Policy}).exposes(allows(*reply.Policy), grantsAccess)
	}
	if reply, ok := get(o.details, client.GetBucketAcl, &s3.GetBucketAclInput{Bucket: name}); ok {
		grants := pick(reply.Grants, func(g types.Grant) attrs {
			return attrs{"permission": g.Permission, "grantee": block(attrs{"id": val(g.Grantee).ID, "uri": val(g.Grantee).URI})}
		})
		others := slices.ContainsFunc(reply.Grants, func(g types.Grant) bool {
			return val(val(g.Grantee).ID) != val(val(reply.Owner).ID) && val(val(g.Grantee).ID) != logDelivery
		})
		o.child("aws_s3_bucket_acl", o.Name, attrs{"access_control_policy": block(attrs{"grant": grants})}).
			aside(!others, cloud.Default, bucketDefault).exposes(others, grantsAccess)
	}
}

func bucketProtection(o *object, client *s3.Client) {
	name := &o.Name
	if reply, ok := get(o.details, client.GetBucketVersioning, &s3.GetBucketVersioningInput{Bucket: name}); ok {
		// Versioning can only be suspended, so that is what destroying its resource leaves.
		o.child("aws_s3_bucket_versioning", o.Name, attrs{"versioning_configuration": block(attrs{"status": cmp.Or(reply.Status, "Disabled")})}).
			aside(reply.Status != types.BucketVersioningStatusEnabled, cloud.Default, bucketDefault)
	}
	if reply, _ := get(o.details, client.GetBucketEncryption, &s3.GetBucketEncryptionInput{Bucket: name}); reply.ServerSideEncryptionConfiguration != nil {
		stock := true
		rules := pick(reply.ServerSideEncryptionConfiguration.Rules, func(r types.ServerSideEncryptionRule) attrs {
			by := val(r.ApplyServerSideEncryptionByDefault)
			stock = stock && by.SSEAlgorithm == types.ServerSideEncryptionAes256
			return attrs{"apply_server_side_encryption_by_default": block(attrs{"sse_algorithm": by.SSEAlgorithm, "kms_master_key_id": by.KMSMasterKeyID})}
		})
		o.child(bucketEncryption, o.Name, attrs{"rule": rules}).aside(stock, cloud.Default, bucketDefault)
	}
	if reply, _ := get(o.details, client.GetPublicAccessBlock, &s3.GetPublicAccessBlockInput{Bucket: name}); reply.PublicAccessBlockConfiguration != nil {
		b := reply.PublicAccessBlockConfiguration
		all := val(b.BlockPublicAcls) && val(b.BlockPublicPolicy) && val(b.IgnorePublicAcls) && val(b.RestrictPublicBuckets)
		o.child("aws_s3_bucket_public_access_block", o.Name, attrs{
			"block_public_acls": b.BlockPublicAcls, "block_public_policy": b.BlockPublicPolicy,
			"ignore_public_acls": b.IgnorePublicAcls, "restrict_public_buckets": b.RestrictPublicBuckets,
		}).aside(all, cloud.Default, bucketDefault).exposes(!all, "lets the bucket be made public")
	}
	if reply, _ := get(o.details, client.GetBucketOwnershipControls, &s3.GetBucketOwnershipControlsInput{Bucket: name}); reply.OwnershipControls != nil {
		for _, rule := range reply.OwnershipControls.Rules {
			o.child("aws_s3_bucket_ownership_controls", o.Name, attrs{"rule": block(attrs{"object_ownership": rule.ObjectOwnership})}).
				aside(rule.ObjectOwnership == types.ObjectOwnershipBucketOwnerEnforced, cloud.Default, bucketDefault)
		}
	}
}

func bucketFeatures(o *object, client *s3.Client) {
	name := &o.Name
	if reply, _ := get(o.details, client.GetBucketLogging, &s3.GetBucketLoggingInput{Bucket: name}); reply.LoggingEnabled != nil {
		o.child("aws_s3_bucket_logging", o.Name, attrs{"target_bucket": reply.LoggingEnabled.TargetBucket, "target_prefix": reply.LoggingEnabled.TargetPrefix})
	}
	if reply, _ := get(o.details, client.GetBucketLifecycleConfiguration, &s3.GetBucketLifecycleConfigurationInput{Bucket: name}); len(reply.Rules) > 0 {
		o.child(bucketLifecycle, o.Name, attrs{"rule": pick(reply.Rules, func(r types.LifecycleRule) attrs {
			return attrs{
				"id": r.ID, "status": r.Status, "expiration": block(attrs{"days": val(r.Expiration).Days}),
				"noncurrent_version_expiration": block(attrs{"noncurrent_days": val(r.NoncurrentVersionExpiration).NoncurrentDays}),
			}
		})})
	}
	if reply, _ := get(o.details, client.GetBucketCors, &s3.GetBucketCorsInput{Bucket: name}); len(reply.CORSRules) > 0 {
		o.child("aws_s3_bucket_cors_configuration", o.Name, attrs{"cors_rule": pick(reply.CORSRules, func(r types.CORSRule) attrs {
			return attrs{"allowed_origins": r.AllowedOrigins, "allowed_methods": r.AllowedMethods}
		})})
	}
	if reply, _ := get(o.details, client.GetBucketWebsite, &s3.GetBucketWebsiteInput{Bucket: name}); reply.IndexDocument != nil || reply.RedirectAllRequestsTo != nil {
		o.child("aws_s3_bucket_website_configuration", o.Name, nil)
	}
}

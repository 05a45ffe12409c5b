package s3

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"golang.org/x/sync/errgroup"

	"stateaudit/backends"
	"stateaudit/backends/awsapi"
	"stateaudit/backends/permit"
)

// The attributes of a lock table.
const (
	lockID     = "LockID"
	lockInfo   = "Info"
	lockDigest = "Digest"
)

// tables is a client for the bucket's region, or for the region in a table's ARN.
func (s *Store) tables(ctx context.Context, table string) *dynamodb.Client {
	region := s.Region(ctx)
	if name, err := arn.Parse(table); err == nil {
		region = name.Region
	}
	return s.dynamoDB(region)
}

func (s *Store) dynamoDB(region string) *dynamodb.Client {
	return dynamodb.NewFromConfig(s.config, func(o *dynamodb.Options) {
		o.Region = region
		if o.BaseEndpoint == nil {
			o.BaseEndpoint = optional(os.Getenv("AWS_DYNAMODB_ENDPOINT"))
		}
	})
}

// FindTables implements backends.LockTables.
func (s *Store) FindTables(ctx context.Context) (tables, hidden []string, err error) {
	noDynamoDB := &backends.Problem{Cause: backends.ErrUnsupported, Reason: "this S3-compatible store has no DynamoDB beside it"}
	if s.Endpoint() != "" && s.dynamoDB("").Options().BaseEndpoint == nil {
		return nil, nil, noDynamoDB
	}
	client := s.tables(ctx, "")
	var names []string
	var headway backends.Headway
	err = backends.Pages(func(token string) (string, error) {
		out, err := client.ListTables(ctx, &dynamodb.ListTablesInput{ExclusiveStartTableName: optional(token)})
		if s.Endpoint() != "" && answeredAsS3(awsapi.Response(err)) {
			return "", noDynamoDB
		} else if err != nil {
			return "", awsapi.Explain(err, permit.ListTables)
		}
		names = append(names, out.TableNames...)
		return aws.ToString(out.LastEvaluatedTableName), headway.Page(first(out.TableNames))
	})
	if err != nil {
		return nil, nil, err
	}
	return keyedByLockID(ctx, client, names)
}

// answeredAsS3 recognises a store that was sent a DynamoDB call because one
// endpoint is set for all services. DynamoDB refuses in JSON.
func answeredAsS3(reply awsapi.Reply) bool {
	refused := reply.StatusCode != 0 && reply.StatusCode < 500 && reply.StatusCode != http.StatusTooManyRequests
	return (refused || reply.StatusCode == http.StatusNotImplemented) && !strings.Contains(reply.Header.Get("Content-Type"), "json")
}

func keyedByLockID(ctx context.Context, client *dynamodb.Client, names []string) (tables, hidden []string, err error) {
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for _, name := range names {
		group.Go(func() error {
			out, err := client.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: &name})
			mu.Lock()
			defer mu.Unlock()
			switch problem := awsapi.Explain(err, permit.DescribeTable); {
			case errors.Is(problem, backends.ErrDenied):
				hidden = append(hidden, name)
			case awsapi.Code(err) == "ResourceNotFoundException": // deleted since the listing
			case err != nil:
				return problem
			case out.Table != nil && len(out.Table.KeySchema) == 1 && aws.ToString(out.Table.KeySchema[0].AttributeName) == lockID:
				tables = append(tables, name)
			}
			return nil
		})
	}
	err = group.Wait()
	slices.Sort(tables)
	slices.Sort(hidden)
	return tables, hidden, err
}

// Rows implements backends.LockTables.
func (s *Store) Rows(ctx context.Context, table string) ([]backends.Row, error) {
	client := s.tables(ctx, table)
	var rows []backends.Row
	var headway backends.Headway
	err := backends.Pages(func(token string) (string, error) {
		in := &dynamodb.ScanInput{TableName: &table, ConsistentRead: new(true)}
		if token != "" {
			in.ExclusiveStartKey = rowKey(token)
		}
		out, err := client.Scan(ctx, in)
		if err != nil {
			return "", explainTable(err, permit.Scan, table, client)
		}
		for _, item := range out.Items {
			if _, keyed := item[lockID]; !keyed {
				return "", &backends.Problem{Reason: table + " is not a lock table: its rows have no LockID", Fix: "Check --lock-table."}
			}
			if row, ours := s.row(client, table, item); ours {
				rows = append(rows, row)
			}
		}
		return text(out.LastEvaluatedKey[lockID]), headway.Page(text(first(out.Items)[lockID]))
	})
	return rows, err
}

// Row implements backends.LockTables.
func (s *Store) Row(ctx context.Context, row backends.Row) (backends.Row, error) {
	client := s.tables(ctx, row.Table)
	out, err := client.GetItem(ctx, &dynamodb.GetItemInput{TableName: &row.Table, Key: rowKey(row.ID), ConsistentRead: new(true)})
	if err != nil {
		return backends.Row{}, explainTable(err, permit.GetItem, row.Table, client)
	}
	row, found := s.row(client, row.Table, out.Item)
	if !found {
		return backends.Row{}, backends.Gone()
	}
	return row, nil
}

// row tells a lock from a digest by its attributes, since a state's key may itself end in -md5.
func (s *Store) row(client *dynamodb.Client, table string, item map[string]types.AttributeValue) (row backends.Row, ours bool) {
	row = backends.Row{Table: table, Region: client.Options().Region, ID: text(item[lockID]), Text: text(item[lockInfo])}
	row.Key, ours = strings.CutPrefix(row.ID, s.bucket+"/")
	if key, suffixed := strings.CutSuffix(row.Key, "-md5"); suffixed && item[lockInfo] == nil {
		row.Key, row.IsDigest, row.Text = key, true, text(item[lockDigest])
	}
	return row, ours
}

func explainTable(err error, permission, table string, client *dynamodb.Client) error {
	if awsapi.Code(err) == "ResourceNotFoundException" {
		return &backends.Problem{
			Cause:  err,
			Reason: fmt.Sprintf("the lock table %s does not exist in %s", table, client.Options().Region),
			Fix:    "Name the right table, or its ARN, with --lock-table.",
		}
	}
	return awsapi.Explain(err, permission)
}

func rowKey(id string) map[string]types.AttributeValue {
	return map[string]types.AttributeValue{lockID: &types.AttributeValueMemberS{Value: id}}
}

func text(attribute types.AttributeValue) string {
	if s, ok := attribute.(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func first[T any](list []T) (item T) {
	if len(list) > 0 {
		return list[0]
	}
	return item
}

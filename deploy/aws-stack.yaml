# What aws.yaml needs in the account, as a CloudFormation stack. None of it costs anything.
# A security group that Ray makes always admits SSH from everywhere, whatever rules are added,
# and a role that Ray makes may do anything to EC2 and to every bucket.
AWSTemplateFormatVersion: "2010-09-09"
Description: The firewall and the head's role for a Sparring cluster

Parameters:
  Address:
    Type: String
    Description: The IPv4 address that you connect from
    AllowedPattern: '^([0-9]{1,3}\.){3}[0-9]{1,3}$'
  Bucket:
    Type: String
    Description: The S3 bucket that holds your runs
    AllowedPattern: '^[a-z0-9.-]*$'
    Default: ""

Conditions:
  HasBucket: {"Fn::Not": [{"Fn::Equals": [{Ref: Bucket}, ""]}]}

Resources:
  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: SSH from one address, and anything between the nodes
      SecurityGroupIngress:
        - {IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: {"Fn::Sub": "${Address}/32"}}
  Members:
    Type: AWS::EC2::SecurityGroupIngress
    Properties:
      GroupId: {"Fn::GetAtt": [Group, GroupId]}
      SourceSecurityGroupId: {"Fn::GetAtt": [Group, GroupId]}
      IpProtocol: "-1"

  # Gives the group a name that Ray can look up, and fails to find if this stack is missing.
  Node:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateName: sparring
      LaunchTemplateData:
        SecurityGroupIds: [{"Fn::GetAtt": [Group, GroupId]}]

  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ec2.amazonaws.com}}
      Policies:
        - PolicyName: workers
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["ec2:Describe*", "ec2:RunInstances", "ec2:CreateTags", "ec2:TerminateInstances"]
                Resource: "*"
              - Effect: Allow # for workers that are not spot machines
                Action: ["ec2:StopInstances", "ec2:StartInstances"]
                Resource: "*"
              - Effect: Allow # to look up the workers' image
                Action: ssm:GetParameters
                Resource: {"Fn::Sub": "arn:${AWS::Partition}:ssm:*:*:parameter/aws/service/*"}
              - Effect: Allow # for an account's first spot instance
                Action: iam:CreateServiceLinkedRole
                Resource: "*"
                Condition: {StringEquals: {"iam:AWSServiceName": spot.amazonaws.com}}
  Runs:
    Type: AWS::IAM::Policy
    Condition: HasBucket
    Properties:
      PolicyName: runs
      Roles: [{Ref: Role}]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:ListBucket
            Resource: {"Fn::Sub": "arn:${AWS::Partition}:s3:::${Bucket}"}
          - Effect: Allow
            Action: ["s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload"]
            Resource: {"Fn::Sub": "arn:${AWS::Partition}:s3:::${Bucket}/*"}
  Profile:
    Type: AWS::IAM::InstanceProfile
    Properties:
      InstanceProfileName: sparring-head
      Roles: [{Ref: Role}]

<NewsML><NewsEnvelope><Priority FormalName="3"/></NewsEnvelope><NewsItem>
<Identification><NewsIdentifier><ProviderId>wire.example</ProviderId><DateId>20240302</DateId><NewsItemId>9</NewsItemId><RevisionId>2</RevisionId></NewsIdentifier></Identification>
<NewsManagement><ThisRevisionCreated>20240302T081500+0800</ThisRevisionCreated><Status FormalName="Embargoed"/>
<StatusWillChange><FutureStatus FormalName="Usable"/><DateAndTime>20240303T000000Z</DateAndTime></StatusWillChange></NewsManagement>
<NewsComponent><NewsLines><HeadLine>Rates held</HeadLine></NewsLines>
<DescriptiveMetadata><SubjectCode><Subject FormalName="04000000"/></SubjectCode><Location><Property FormalName="City" Value="Paris"/></Location></DescriptiveMetadata>
<NewsComponent><Role FormalName="Contact"/><ContentItem><DataContent>Call us</DataContent></ContentItem></NewsComponent>
<NewsComponent><Role FormalName="Main"/><ContentItem><DataContent><![CDATA[<p>The bank waited.</p>]]></DataContent></ContentItem></NewsComponent>
<NewsComponent><NewsItemRef NewsItem="urn:newsml:wire.example:20240302:10:4"/></NewsComponent>
</NewsComponent></NewsItem></NewsML>
